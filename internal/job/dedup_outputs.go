package job

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/report/companion"
)

// dedupDestination is a destination for the records of some fates.
type dedupDestination struct {
	destination
	takesKept, takesHeld, takesDropped bool // a kept record is one without a finding
}

// destinations has the output last: it is published when all that explains it is.
func (j *dedupJob) destinations() []*dedupDestination {
	return []*dedupDestination{&j.dropped, &j.held, &j.output}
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
	return j.prepareRecords(&j.spec.OutputSpec, paths, opts)
}

func (j *dedupJob) planOutputs() (paths []string, opts publish.Options, err error) {
	j.output.path, j.output.takesKept, j.output.takesHeld = j.spec.Output, true, j.spec.Held == ""
	j.dropped.path, j.dropped.takesDropped = j.spec.Dropped, true
	j.held.path, j.held.takesHeld = j.spec.Held, true
	j.report, j.reportFormat, err = j.spec.planReport()
	switch {
	case err != nil:
		return nil, opts, err
	case j.spec.Annotate && j.held.path != "":
		return nil, opts, option.Errorf(
			"%s writes every record to the output, so %s has none to set aside; leave one of them out",
			option.Annotate, option.Held)
	case j.report == "":
	case publish.IsStream(j.report):
		paths = []string{j.report}
	default:
		paths = []string{companion.PathOf(j.report), j.report}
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
		written, err := d.plan(j.inputs, j.spec.DryRun, &opts)
		if err != nil {
			return nil, opts, err
		}
		paths = append(paths, written...)
	}
	return paths, opts, nil
}

// checkTargets refuses, ahead of the work, inputs that cannot go into one file,
// that have the annotationColumns already, or that lack the weights.
func (j *dedupJob) checkTargets(ctx context.Context, records *corpus.Corpus) error {
	for _, d := range j.destinations() {
		if err := d.check(records); err != nil {
			return err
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
