package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/document"
	"github.com/neardup/neardup/internal/corpus/format/lines"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Inputs are the files of one run, found but not yet read.
type Inputs struct {
	opts    Options
	list    []input
	skipped []string // files in folders that are of no known format
	// textFolder is a folder of several text files, which may have been meant
	// as one document each.
	textFolder string
	lacking    *lacking // nil unless the files are test sets
}

// An input is a file with its format.
type input struct {
	source.Input
	format *format.Format
	mirror string // its path below an output folder
}

// Find expands folders, and checks that every path exists and that the options
// make sense. It reads no file.
func Find(paths []string, opts Options) (*Inputs, error) {
	opts, err := checkOptions(opts)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, option.Errorf("no input: name a file, a folder, or - for standard input")
	}
	// The rows that are set aside from several sheets make one table.
	opts.WholeRows = opts.Drops && strings.EqualFold(opts.Sheet, reading.AllSheets)
	in := &Inputs{opts: opts}
	for _, path := range paths {
		if err := in.add(path); err != nil {
			return nil, err
		}
	}
	seen := make(map[string]bool, len(in.list))
	for _, input := range in.list {
		path := filepath.Clean(input.Path)
		if seen[path] {
			return nil, option.Errorf("%s is among the inputs twice", input.Name())
		}
		seen[path] = true
	}
	if err := checkHeeded(opts, in.list); err != nil {
		return nil, err
	}
	return in, nil
}

// Paths lists every file that Read will read, with "-" for standard input.
func (in *Inputs) Paths() []string {
	paths := make([]string, len(in.list))
	for i, input := range in.list {
		paths[i] = input.Path
	}
	return paths
}

// Skipped lists the files in folders that Read will not read.
func (in *Inputs) Skipped() []string { return in.skipped }

func (in *Inputs) add(path string) error {
	var info fs.FileInfo
	if path != source.Stdio {
		var err error
		info, err = os.Stat(path)
		if err != nil {
			return source.Unreadable(path, err)
		}
		if info.IsDir() {
			return in.addFolder(path)
		}
	}
	known := in.formatFor(path)
	if remedy := unsupported(path); known == nil && remedy != "" {
		return source.Unreadable(path, errors.New(remedy))
	}
	in.addFile(path, filepath.Base(path), info, cmp.Or(known, lines.Format))
	return nil
}

func (in *Inputs) addFile(path, mirror string, info fs.FileInfo, f *format.Format) {
	if f.Kind.IsText {
		mirror = textName(mirror)
	}
	in.list = append(in.list, input{source.NewInput(path, info, f.Kind, in.opts), f, mirror})
}

func (in *Inputs) formatFor(path string) *format.Format {
	if in.opts.Format != "" {
		return formatNamed(in.opts.Format)
	}
	return formatOf(path)
}

func (in *Inputs) addFolder(folder string) error {
	before, texts, reports := len(in.list), 0, map[string]bool{}
	// The trailing separator makes the walk enter a folder that is a link.
	root := filepath.Clean(folder) + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return source.Unreadable(path, err)
		case path != root && (hidden(entry.Name()) || entry.Name() == work.FolderName) && entry.IsDir():
			return filepath.SkipDir
		case entry.IsDir() || hidden(entry.Name()):
			return nil
		}
		info, err := os.Stat(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return source.Unreadable(path, err)
		}
		report := strings.TrimSuffix(path, in.opts.CompanionSuffix)
		isCompanion := report != path
		if isCompanion {
			reports[report] = true
		}
		known := in.formatFor(path)
		isRegular := info != nil && info.Mode().IsRegular() // a broken link has no info
		if known == nil || !isRegular || isCompanion || in.isOwn(entry.Name()) || in.isAboutTests(entry.Name()) {
			in.skipped = append(in.skipped, show.Printable(path))
			return nil
		}
		mirror, err := filepath.Rel(root, path)
		in.addFile(path, mirror, info, known)
		return err
	})
	data := slices.DeleteFunc(in.list[before:], func(found input) bool {
		if reports[found.Path] {
			in.skipped = append(in.skipped, found.Name())
		} else if found.format == lines.Format {
			texts++
		}
		return reports[found.Path]
	})
	in.list = in.list[:before+len(data)]
	if err == nil && len(in.list) == before {
		return fmt.Errorf("%s holds no file of a known format; "+
			"%s names one, and %[2]s %s reads each file as one record",
			show.Printable(folder), in.opts.Flag(option.Format), document.Format.Kind.Name)
	}
	if texts > 1 && in.opts.Format == "" {
		in.textFolder = show.Printable(folder)
	}
	return err
}

// isOwn tells the program's own files by their names.
func (in *Inputs) isOwn(name string) bool {
	endsName := func(suffix string) bool { return strings.HasSuffix("/"+name, suffix) }
	return slices.ContainsFunc(in.opts.OwnSuffixes, endsName)
}

// hidden also covers the lock files that Office keeps beside an open workbook.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
}
