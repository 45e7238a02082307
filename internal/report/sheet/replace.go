package sheet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
)

// CheckReplaceable fails if replacing the report and its companion would lose
// decisions that are not yet imported: its own, or those of a copy saved beside
// it in another format. decisionsPath, if any, goes into the advice.
func CheckReplaceable(ctx context.Context, reportPath, decisionsPath string, threads int) error {
	if reportPath == "" || publish.IsStream(reportPath) {
		return nil
	}
	for _, path := range append([]string{reportPath}, companion.OtherFormats(reportPath)...) {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		runPath, run := companion.Find(path)
		isCopy := path != reportPath
		// A copy from before the latest run was looked at by that run.
		if isCopy && (runPath != companion.PathOf(reportPath) || run == nil || info.ModTime().Before(run.ModTime())) {
			continue
		}
		if !mayBeReport(path) {
			continue
		}
		header, headerErr := companion.ReadHeader(runPath)
		hash, err := hashFile(path)
		if err == nil && headerErr == nil && hash == header.ReportHash {
			continue
		}
		pending, err := countPending(ctx, path, info, hash, threads)
		into := cmp.Or(decisionsPath, header.DecisionsPath(reportPath))
		command := phrase.ShellLine("neardup", "review", option.Import.String(), path, option.Decisions.String(), into)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, corpus.ErrColumns) && (isCopy || isNoSheet(ctx, path)):
		case err != nil:
			return fmt.Errorf("%s may hold decisions, which this run would lose, "+
				"but they cannot be read:\n%w\nMend that and run: %s\nOr move the file away", path, err, command)
		case pending > 0:
			return fmt.Errorf("%s holds decisions that are not yet imported (%d), "+
				"and this run would lose them\nRecord them with: %s\nOr move the file away", path, pending, command)
		}
	}
	return nil
}

// mayBeReport is false only for a file whose start shows that it is none.
func mayBeReport(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, 32<<10))
	// a workbook, new or old
	if err != nil || bytes.HasPrefix(start, []byte("PK")) || bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")) {
		return true
	}
	start = bytes.ToLower(bytes.ReplaceAll(start, []byte{0}, nil)) // also for UTF-16
	return bytes.Contains(start, []byte(report.DecisionColumn)) || bytes.Contains(start, []byte(report.MatchIDColumn))
}

// isNoSheet is true of a table that never had a column for decisions, such as the report of decontaminate.
func isNoSheet(ctx context.Context, path string) bool {
	return !hasColumn(ctx, path, report.DecisionColumn) &&
		(!hasColumn(ctx, path, report.MatchIDColumn) || hasColumn(ctx, path, report.CoverageColumn))
}

func hasColumn(ctx context.Context, path, name string) bool {
	_, err := corpus.ReadColumns(ctx, path, corpus.Options{Text: []string{name}})
	return !errors.Is(err, corpus.ErrColumns)
}

// countPending counts the decisions in a sheet that no import has taken.
func countPending(ctx context.Context, path string, info os.FileInfo, hash uint64, threads int) (int, error) {
	// A sheet without decisions needs no companion.
	run, runErr := companion.Read(ctx, path, threads)
	var imports []companion.Import
	if runErr == nil {
		imports = run.Imports
	}
	if slices.ContainsFunc(imports, func(i companion.Import) bool { return i.SheetHash == hash }) {
		return 0, nil
	}
	t, err := readTable(ctx, path, "", threads)
	if n := len(imports); err != nil && n > 0 && imports[n-1].Encoding != "" {
		t, err = readTable(ctx, path, imports[n-1].Encoding, threads)
	}
	if err != nil || len(t.entries) == 0 {
		return 0, err
	}
	if runErr != nil {
		return 0, runErr
	}
	m, err := newMatcher(run, info.ModTime(), threads)
	if err != nil {
		return 0, err
	}
	pending := 0
	for i := 0; i < len(t.entries) && ctx.Err() == nil; i++ {
		// A row in doubt counts, and the import will say what is wrong with it.
		if r, filled, err := m.match(&t.entries[i]); err != nil || filled && m.imported[r.row] != r.judgement {
			pending++
		}
	}
	return pending, nil
}
