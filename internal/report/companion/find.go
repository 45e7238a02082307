package companion

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/report"
)

// PathOf names the companion that is written with a report.
func PathOf(reportPath string) string { return reportPath + Suffix }

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// OtherFormats lists the names that a report gets if saved in another format.
func OtherFormats(reportPath string) (paths []string) {
	for _, format := range report.Formats {
		if other := "." + string(format); other != filepath.Ext(reportPath) {
			paths = append(paths, withoutExtension(reportPath)+other)
		}
	}
	return paths
}

// Find returns the path of the report's own companion, or else of the latest
// one written with a report of that name in another format. The info is nil if
// there is none.
func Find(reportPath string) (path string, info os.FileInfo) {
	path = PathOf(reportPath)
	if info, err := os.Stat(path); err == nil {
		return path, info
	}
	for _, other := range OtherFormats(reportPath) {
		if found, err := os.Stat(PathOf(other)); err == nil && (info == nil || found.ModTime().After(info.ModTime())) {
			path, info = PathOf(other), found
		}
	}
	return path, info
}

// ReportOf returns the report that a filled-in sheet was made from. If the sheet has been
// renamed, that is the one in its folder, or else in the current one, whose name is part of
// the sheet's, or the only one there. The import then checks that the texts agree.
func ReportOf(sheetPath string) (string, error) {
	if _, info := Find(sheetPath); info != nil {
		return sheetPath, nil
	}
	for _, folder := range []string{filepath.Dir(sheetPath), "."} {
		reports := reportsIn(folder)
		namesakes := slices.DeleteFunc(slices.Clone(reports), func(path string) bool {
			return !strings.Contains(filepath.Base(sheetPath), withoutExtension(filepath.Base(path)))
		})
		switch {
		case len(namesakes) == 1:
			return namesakes[0], nil
		case len(reports) == 1:
			return reports[0], nil
		case len(reports) > 1:
			return "", fmt.Errorf("%s may be from any of several reports, such as %s or %s; name its own with %s",
				sheetPath, reports[0], reports[1], option.Report)
		}
	}
	return "", fmt.Errorf("cannot find %s, which holds the full texts of the report; "+
		"name the report that the sheet was made from with %s, or run dedup again", PathOf(sheetPath), option.Report)
}

func reportsIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // one that cannot be listed has none to offer
	for _, entry := range entries {
		name, isCompanion := strings.CutSuffix(entry.Name(), Suffix)
		if isCompanion && !entry.IsDir() {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
