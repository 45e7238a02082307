package job

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
)

// reportSuffix follows the name of the output, to name the report by default.
const reportSuffix = ".report.csv"

// destination is a file or a folder that records go to.
type destination struct {
	path    string
	targets []corpus.Target // none if it is not written

	takesKept, takesHeld, takesDropped bool // a kept record is one without a finding
}

func (d *destination) isFolder() bool {
	info, err := os.Stat(d.path)
	return d.path != "-" && err == nil && info.IsDir() || d.path != "" && os.IsPathSeparator(d.path[len(d.path)-1])
}

// destinations has the output last: it is published when all that explains it is.
func (j *dedupJob) destinations() []*destination {
	return []*destination{&j.dropped, &j.held, &j.output}
}

// Outputs is the files that a job would write, by their absolute paths.
type Outputs struct {
	Files      []string `json:"files"`
	Report     string   `json:"report"`
	UsesStream bool     `json:"uses_stream"` // it reads or writes a pipe or a device
}

// DedupOutputs returns what Dedup would write. It writes nothing itself.
func DedupOutputs(spec DedupSpec) (o Outputs, _ error) {
	streams := slices.Concat(spec.Inputs, spec.Against, []string{
		spec.Output, spec.Dropped, spec.Held, spec.Report, spec.Groups, spec.Summary,
	})
	if slices.ContainsFunc(streams, func(path string) bool { return path != "" && publish.IsStream(path) }) {
		return Outputs{UsesStream: true}, nil
	}
	j, err := newDedupJob(spec, nil)
	if err != nil {
		return o, err
	}
	paths, _, err := j.planOutputs()
	for _, path := range append(paths, spec.Summary, spec.WorkDir) {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			o.Files = append(o.Files, absolute)
		}
	}
	o.Report, _ = filepath.Abs(j.report)
	return o, err
}

func (j *dedupJob) prepareOutputs() (*publish.Set, error) {
	paths, opts, err := j.planOutputs()
	if err != nil {
		return nil, err
	}
	if j.output.path != "" && !j.spec.DryRun && !publish.IsStream(j.output.path) {
		j.beside = filepath.Dir(j.output.path)
		if j.output.isFolder() {
			j.beside = j.output.path
		}
	}
	if j.spec.Annotate {
		if err := j.inputs.CheckAnnotate(); err != nil {
			return nil, err
		}
	}
	return j.prepare(paths, opts)
}

func (j *dedupJob) planOutputs() (paths []string, opts publish.Options, err error) {
	j.output = destination{path: j.spec.Output, takesKept: true, takesHeld: j.spec.Held == ""}
	j.dropped = destination{path: j.spec.Dropped, takesDropped: true}
	j.held = destination{path: j.spec.Held, takesHeld: true}
	j.report = j.spec.Report
	switch {
	case j.output.path == "" && !j.spec.DryRun:
		return nil, opts, option.Errorf(
			"say where the kept records go, with %[1]s FILE, %[1]s FOLDER/ or %[1]s - for standard output",
			"-"+option.OutputLetter)
	case j.spec.Annotate && j.held.path != "":
		return nil, opts, option.Errorf(
			"%s writes every record to the output, so %s has none to set aside; leave one of them out",
			option.Annotate, option.Held)
	}
	paths, err = j.planReport()
	if err != nil {
		return nil, opts, err
	}
	if j.spec.Groups != "" {
		j.groupsFormat, err = tableFormatOf(j.spec.Groups)
		if err != nil {
			return nil, opts, err
		}
		paths = append(paths, j.spec.Groups)
	}
	opts = publish.Options{
		Inputs:    []string{j.spec.Rules, j.spec.Decisions},
		Followers: map[string]string{companion.PathOf(j.report): j.report},
	}
	for _, d := range j.destinations() {
		if d.path == "" {
			continue
		}
		targets, err := j.inputs.Targets(d.path)
		if err != nil {
			return nil, opts, err
		}
		for _, t := range targets {
			if !j.spec.DryRun {
				d.targets, paths = targets, append(paths, t.Path)
			} else if !publish.IsStream(t.Path) { // the report stands beside it all the same
				opts.Sources = append(opts.Sources, t.Path)
			}
		}
		if !j.spec.DryRun && d.isFolder() {
			opts.Folders = append(opts.Folders, d.path)
		}
	}
	return paths, opts, nil
}

// planReport returns the paths of the report and its companion.
func (j *dedupJob) planReport() (paths []string, err error) {
	if beside := j.output.path; j.report == "" && beside != "" && !publish.IsStream(beside) {
		if j.output.isFolder() {
			beside = filepath.Clean(beside)
			if strings.Trim(filepath.Base(beside), ".") == "" {
				beside, _ = filepath.Abs(beside)
			}
		}
		j.report = beside + reportSuffix
	}
	if j.report == "" {
		return nil, nil
	}
	j.reportFormat, err = tableFormatOf(j.report)
	if publish.IsStream(j.report) {
		return []string{j.report}, err
	}
	return []string{companion.PathOf(j.report), j.report}, err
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

// checkTargets refuses, ahead of the work, inputs that cannot go into one file,
// that have the annotationColumns already, or that lack the weights.
func (j *dedupJob) checkTargets(ctx context.Context, records *corpus.Corpus) error {
	for _, d := range j.destinations() {
		for _, t := range d.targets {
			if err := records.CheckTarget(t); err != nil {
				return err
			}
		}
	}
	if j.Reading.Weight != "" && j.poolInputs == nil && records.Len() > 0 && !records.HasWeights() {
		return j.noWeights()
	}
	if j.spec.Annotate {
		return records.CheckNames(ctx, annotationColumns)
	}
	return nil
}

// addWritingNotes says what the outputs that are new tables cannot carry.
func (j *dedupJob) addWritingNotes(outcome *Outcome) {
	for _, d := range []*destination{&j.output, &j.held, &j.dropped} {
		for _, t := range d.targets {
			if notes := j.records.ConversionNotes(t, d != &j.output); notes != nil && outcome.Written {
				j.notes = append(j.notes, notes...)
				return // the others would say much the same
			}
		}
	}
}
