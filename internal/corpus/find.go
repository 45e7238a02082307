package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/work"
)

// stdio is the path of standard input and of standard output.
const stdio = "-"

// Inputs are the files of one run, found but not yet read.
type Inputs struct {
	opts    Options
	list    []input
	skipped []string // files in folders that are of no known format
	// textFolder is a folder of several text files, which may have been meant
	// as one document each.
	textFolder string
}

type input struct {
	path   string
	mirror string // its path below an output folder
	format *format
	info   fs.FileInfo // as found; nil for standard input
	pipe   *pipe       // nil if it tells its size
}

// name is the input as messages call it.
func (in input) name() string {
	if in.path == stdio {
		return "standard input"
	}
	return printable(in.path)
}

func (in input) regular() bool { return in.info != nil && in.info.Mode().IsRegular() }

func (in input) size() int64 {
	if !in.regular() {
		return 0
	}
	return in.info.Size()
}

// Find expands folders, and checks that every path exists and that the options
// make sense. It reads no file.
func Find(paths []string, opts Options) (*Inputs, error) {
	opts, err := opts.checked()
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, usagef("no input: name a file, a folder, or - for standard input")
	}
	in := &Inputs{opts: opts}
	for _, path := range paths {
		if err := in.add(path); err != nil {
			return nil, err
		}
	}
	seen := make(map[string]bool, len(in.list))
	for i, input := range in.list {
		if input.size() == 0 {
			in.list[i].pipe = new(pipe)
		}
		path := filepath.Clean(input.path)
		if seen[path] {
			return nil, usagef("%s is among the inputs twice", input.name())
		}
		seen[path] = true
	}
	if err := opts.apply(in.list); err != nil {
		return nil, err
	}
	return in, nil
}

// Paths lists every file that Read will read, with "-" for standard input.
func (in *Inputs) Paths() []string {
	paths := make([]string, len(in.list))
	for i, input := range in.list {
		paths[i] = input.path
	}
	return paths
}

func (in *Inputs) add(path string) error {
	found := input{path: path, mirror: filepath.Base(path), format: in.formatFor(path)}
	if path != stdio {
		var err error
		if found.info, err = os.Stat(path); err != nil {
			return unreadable(path, err)
		}
		if found.info.IsDir() {
			return in.addFolder(path)
		}
	}
	if found.format == nil {
		if remedy := unsupported(path); remedy != "" {
			return fmt.Errorf("cannot read %s: %s", found.name(), remedy)
		}
		found.format = formatNamed("text")
	}
	in.list = append(in.list, found)
	return nil
}

func (in *Inputs) formatFor(path string) *format {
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
			return unreadable(path, err)
		case path != root && (hidden(entry.Name()) || entry.Name() == work.FolderName) && entry.IsDir():
			return filepath.SkipDir
		case entry.IsDir() || hidden(entry.Name()):
			return nil
		}
		found := input{path: path, format: in.formatFor(path)}
		if found.info, err = os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return unreadable(path, err)
		}
		if found.format == nil || !found.regular() || isOurs(path) {
			if report, has := strings.CutSuffix(path, companion.Suffix); has {
				reports[report] = true
			}
			in.skipped = append(in.skipped, found.name())
			return nil
		}
		found.mirror, err = filepath.Rel(root, path)
		in.list = append(in.list, found)
		return err
	})
	data := slices.DeleteFunc(in.list[before:], func(found input) bool {
		if reports[found.path] {
			in.skipped = append(in.skipped, found.name())
		} else if found.format.name == "text" {
			texts++
		}
		return reports[found.path]
	})
	if in.list = in.list[:before+len(data)]; err == nil && len(in.list) == before {
		return fmt.Errorf("%s holds no file of a known format; --format names one, and --format %s reads each file as one record",
			printable(folder), documentFormat)
	}
	if texts > 1 && in.opts.Format == "" {
		in.textFolder = printable(folder)
	}
	return err
}

// isOurs tells neardup's own files by their names. A report of another name is
// known by its companion.
func isOurs(path string) bool {
	return strings.HasSuffix(path, ".report.csv") || strings.HasSuffix(path, companion.Suffix) || strings.HasSuffix("."+filepath.Base(path), companion.DecisionsSuffix)
}

// hidden also covers the lock files that Office keeps beside an open workbook.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", input{path: path}.name(), err)
}
