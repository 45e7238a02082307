package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/report"
)

// destination is a file or a folder that records go to.
type destination struct {
	path    string
	targets []corpus.Target // none if it is not written
}

func (d *destination) isFolder() bool {
	info, err := os.Stat(d.path)
	return d.path != "-" && err == nil && info.IsDir() || d.path != "" && os.IsPathSeparator(d.path[len(d.path)-1])
}

// destinations has the output last: it is published when all that explains it is.
func (j *dedupJob) destinations() []*destination {
	return []*destination{&j.dropped, &j.held, &j.output}
}

func (a *app) prepareOutputs(j *dedupJob) (*publish.Set, error) {
	switch {
	case j.output.path == "" && !j.dryRun:
		return nil, usagef("say where the kept records go, with -o FILE, -o FOLDER/ or -o - for standard output")
	case j.annotate && j.held.path != "":
		return nil, usagef("--annotate writes every record to the output, so --held has none to set aside; leave one of them out")
	}
	paths, err := j.planReport()
	if err != nil {
		return nil, err
	}
	opts := publish.Options{Inputs: []string{j.rules, j.decisions}, Followers: map[string]string{companion.PathOf(j.report): j.report}}
	for _, d := range j.destinations() {
		if d.path == "" {
			continue
		}
		targets, err := j.inputs.Targets(d.path)
		if err != nil {
			return nil, err
		}
		for _, t := range targets {
			if !j.dryRun {
				d.targets, paths = targets, append(paths, t.Path)
			} else if !publish.IsStream(t.Path) { // the report stands beside it all the same
				opts.Sources = append(opts.Sources, t.Path)
			}
		}
		if !j.dryRun && d.isFolder() {
			opts.Folders = append(opts.Folders, d.path)
		}
	}
	if j.annotate {
		if err := j.inputs.CheckAnnotate(); err != nil {
			return nil, err
		}
	}
	return a.prepare(&j.job, paths, opts)
}

// planReport returns the paths of the report and its companion.
func (j *dedupJob) planReport() (paths []string, err error) {
	if beside := j.output.path; j.report == "" && beside != "" && !publish.IsStream(beside) {
		if j.output.isFolder() {
			if beside = filepath.Clean(beside); strings.Trim(filepath.Base(beside), ".") == "" {
				beside, _ = filepath.Abs(beside)
			}
		}
		j.report = beside + ".report.csv"
	}
	if j.report == "" {
		return nil, nil
	}
	j.reportFormat, err = report.FormatOf(j.report)
	switch {
	case publish.IsStream(j.report):
		if err != nil {
			j.reportFormat = report.CSV
		}
		return []string{j.report}, nil
	case err != nil:
		return nil, usageError{err}
	}
	return []string{companion.PathOf(j.report), j.report}, nil
}

// checkTargets refuses, ahead of the work, inputs that cannot go into one file,
// or that have the columns of --annotate already.
func (j *dedupJob) checkTargets(ctx context.Context) error {
	for _, d := range j.destinations() {
		for _, t := range d.targets {
			if err := j.records.CheckTarget(t); err != nil {
				return err
			}
		}
	}
	if j.annotate {
		return j.records.CheckNames(ctx, annotationColumns)
	}
	return nil
}

// write fills the outputs. A run that is stopped fills only the report.
func (j *dedupJob) write(ctx context.Context, outputs *publish.Set, result *engine.DedupResult, stopped bool) error {
	tasks := []func() error{func() error { return j.writeReport(ctx, outputs, result) }}
	for _, d := range j.destinations() {
		wanted, fill := j.contentsOf(d, result)
		selection := func(int, int) (corpus.Selected, error) {
			return corpus.Selected{Keep: wanted, Values: func(i int, cells []string) []string { return j.annotation(cells, result, i) }}, nil
		}
		for _, t := range d.targets {
			if stopped {
				outputs.Skip(t.Path)
				continue
			}
			tasks = append(tasks, func() error {
				if omits, err := j.records.Omits(t, selection); err != nil {
					return err
				} else if omits {
					return outputs.Omit(t.Path)
				}
				return outputs.Write(t.Path, func(w io.Writer) error { return fill(ctx, t, w, selection) })
			})
		}
	}
	const filesAtOnce = 16 // each waits for the disk
	return parallel.Each(ctx, filesAtOnce, len(tasks), func(_, i int) error { return tasks[i]() })
}

type recordWriter func(ctx context.Context, t corpus.Target, w io.Writer, selection corpus.Selection) error

// contentsOf says which records go to a destination, and how.
func (j *dedupJob) contentsOf(d *destination, result *engine.DedupResult) (wanted func(i int) bool, fill recordWriter) {
	isHeld := func(i int) bool {
		f, found := result.Finding(i)
		return found && !f.Dropped
	}
	switch {
	case d == &j.dropped:
		return func(i int) bool { return !result.Keeps(i) }, j.records.WriteOnly
	case d == &j.held:
		return isHeld, j.records.WriteOnly
	case j.held.path != "":
		return func(i int) bool { return result.Keeps(i) && !isHeld(i) }, j.records.Write
	case j.annotate:
		return func(int) bool { return true }, func(ctx context.Context, t corpus.Target, w io.Writer, selection corpus.Selection) error {
			return j.records.WriteAnnotated(ctx, t, w, annotationColumns, selection)
		}
	}
	return result.Keeps, j.records.Write
}

var annotationColumns = []string{"neardup_group", "neardup_verdict", "neardup_action"}

// annotation names a record's group by the record that it hangs on in the end:
// itself, its match, or what that match is held against.
func (j *dedupJob) annotation(cells []string, result *engine.DedupResult, i int) []string {
	f, found := result.Finding(i)
	if !found {
		return append(cells, string(j.records.AppendID(nil, i)), "", "kept")
	}
	root := f
	if above, held := result.Finding(f.Match); held && !f.Against {
		root = above
	}
	return append(cells, string(j.side(root.Against).AppendID(nil, root.Match)), f.Verdict.String(), action(f))
}
