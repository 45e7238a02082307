package job

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/report"
)

// OutputSpec is what a job that drops records is told to write.
type OutputSpec struct {
	// Output takes the kept records. It is a file, a folder, or "-", as is Dropped.
	Output, Dropped string
	Report          string // by default beside the output
	Annotate        bool   // the output has every record, with added columns
	DryRun          bool   // no records are written
	MaxDrop         *DropLimit
}

// reportSuffix follows the name of the output, to name the report by default.
const reportSuffix = ".report.csv"

// destination is a file or a folder that records go to.
type destination struct {
	path    string
	targets []corpus.Target // none if it is not written
}

func (d *destination) isFolder() bool {
	info, err := os.Stat(d.path)
	return d.path != "-" && err == nil && info.IsDir() || d.path != "" && os.IsPathSeparator(d.path[len(d.path)-1])
}

// plan finds the targets for the records of some inputs, and returns the paths of those that are written.
func (d *destination) plan(inputs *corpus.Inputs, dryRun bool, opts *publish.Options) (paths []string, _ error) {
	if d.path == "" {
		return nil, nil
	}
	targets, err := inputs.Targets(d.path)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		if !dryRun {
			d.targets, paths = targets, append(paths, t.Path)
		} else if !publish.IsStream(t.Path) { // the report stands beside it all the same
			opts.Sources = append(opts.Sources, t.Path)
		}
	}
	if !dryRun && d.isFolder() {
		opts.Folders = append(opts.Folders, d.path)
	}
	return paths, nil
}

// check refuses, ahead of the work, records that cannot go into one file.
func (d *destination) check(records *corpus.Corpus) error {
	for _, t := range d.targets {
		if err := records.CheckTarget(t); err != nil {
			return err
		}
	}
	return nil
}

// writers returns a function that writes each target, or none if nothing is to be written after all.
func (d *destination) writers(outputs *publish.Set, written bool, write func(corpus.Target) error) []func() error {
	var all []func() error
	for _, t := range d.targets {
		if written {
			all = append(all, func() error { return write(t) })
		} else {
			outputs.Skip(t.Path)
		}
	}
	return all
}

func runWriters(ctx context.Context, writers []func() error) error {
	const filesAtOnce = 16 // each waits for the disk
	return parallel.Each(ctx, filesAtOnce, len(writers), func(_, i int) error { return writers[i]() })
}

// writeSelected writes one target. A copy of the input keeps what stands between its records.
func writeSelected(
	ctx context.Context, outputs *publish.Set, records *corpus.Corpus, t corpus.Target,
	selection corpus.Selection, isCopy bool,
) error {
	omits, err := records.Omits(t, selection)
	switch {
	case err != nil || outputs.IsWritten(t.Path): // by a task
		return err
	case omits:
		return outputs.Omit(t.Path)
	}
	return outputs.Write(t.Path, func(w io.Writer) error { return records.WriteSelected(ctx, t, w, selection, isCopy) })
}

// conversionNotes says what the first destination that is a new table cannot carry.
// The others would say much the same.
func conversionNotes(records *corpus.Corpus, output *destination, others ...*destination) []string {
	for _, d := range append([]*destination{output}, others...) {
		for _, t := range d.targets {
			if notes := records.ConversionNotes(t, d != output); notes != nil {
				return notes
			}
		}
	}
	return nil
}

// planReport returns the path of the report, which may be "", and its format.
func (s *OutputSpec) planReport() (string, report.Format, error) {
	if s.Output == "" && !s.DryRun {
		return "", "", option.Errorf(
			"say where the kept records go, with %[1]s FILE, %[1]s FOLDER/ or %[1]s - for standard output",
			"-"+option.OutputLetter)
	}
	path := s.Report
	if beside := s.Output; path == "" && beside != "" && !publish.IsStream(beside) {
		if (&destination{path: beside}).isFolder() {
			beside = filepath.Clean(beside)
			if strings.Trim(filepath.Base(beside), ".") == "" {
				beside, _ = filepath.Abs(beside)
			}
		}
		path = beside + reportSuffix
	}
	if path == "" {
		return "", "", nil
	}
	format, err := tableFormatOf(path)
	return path, format, err
}

// tableFormatOf goes by the name of a report or of the groups. A stream needs none.
func tableFormatOf(path string) (report.Format, error) {
	format, err := report.FormatOf(path)
	switch {
	case err == nil:
		return format, nil
	case publish.IsStream(path):
		return report.CSV, nil
	}
	return "", &option.UsageError{Err: err}
}

// prepareRecords is prepare for a job that writes its records.
func (j *job) prepareRecords(spec *OutputSpec, paths []string, opts publish.Options) (*publish.Set, error) {
	if spec.Output != "" && !spec.DryRun && !publish.IsStream(spec.Output) {
		j.beside = filepath.Dir(spec.Output)
		if (&destination{path: spec.Output}).isFolder() {
			j.beside = spec.Output
		}
	}
	if spec.Annotate {
		if err := j.inputs.CheckAnnotate(); err != nil {
			return nil, err
		}
	}
	return j.prepare(paths, opts)
}
