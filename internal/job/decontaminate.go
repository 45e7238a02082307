package job

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/contamination"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/sheet"
)

// DecontaminateSpec is what Decontaminate is told. Against is the test files.
// Of the engine's Options it takes only the threads.
type DecontaminateSpec struct {
	Spec
	OutputSpec
	Contain engine.ContainOptions
	// CleanTest takes the test items that no record contains, as Output does the records.
	CleanTest string
}

// DecontaminateResult is what Decontaminate tells its caller.
type DecontaminateResult struct {
	Run
	Decontamination
	Report string // where it was written, or ""
}

type decontaminateJob struct {
	*job
	spec DecontaminateSpec

	output, dropped, cleanTest destination
	report                     string // path
	reportFormat               report.Format

	tests      *corpus.Loaded
	items      []testItem
	benchmarks []benchmark
	testSet    *engine.TestSet

	removed []removal // in the order of the input
}

// Decontaminate writes the records that contain no test item, and the report. With
// a TooManyDroppedError, the result is valid too.
func Decontaminate(ctx context.Context, spec DecontaminateSpec, events Events) (_ DecontaminateResult, err error) {
	j, err := newDecontaminateJob(spec, events)
	if err != nil {
		return DecontaminateResult{}, err
	}
	outputs, err := j.prepareOutputs()
	if err != nil {
		return DecontaminateResult{}, err
	}
	defer outputs.Abort()
	// The last report of that name may be dedup's, with decisions in it.
	err = outputs.Inspect(func() error { return sheet.CheckReplaceable(ctx, j.report, "", j.Reading.Threads) })
	if err != nil {
		return DecontaminateResult{}, err
	}
	j.inspect = func(records *corpus.Corpus) error { return j.checkTargets(ctx, records) }

	defer func() { j.releaseFolder(err) }()
	if err := j.searchRecords(ctx); err != nil {
		return DecontaminateResult{}, err
	}
	summary, err := j.tally(ctx)
	if err != nil {
		return DecontaminateResult{}, err
	}
	refusal := spec.MaxDrop.check(summary.Dropped, summary.Records, "", j.report)
	summary.Written = refusal == nil && !spec.DryRun
	if err := j.write(ctx, outputs, summary.Written); err != nil {
		return DecontaminateResult{}, err
	}
	j.addCosts(&summary)
	run, err := j.commit(outputs, summary)
	if err != nil {
		return DecontaminateResult{}, err
	}
	return DecontaminateResult{run, summary, j.report}, refusal
}

func newDecontaminateJob(spec DecontaminateSpec, events Events) (_ *decontaminateJob, err error) {
	if len(spec.Against) == 0 {
		return nil, option.Errorf("name the test files, or a folder of them, with %s", option.Against)
	}
	spec.Contain.Threads = spec.Options.Threads
	if err := spec.Contain.Validate(); err != nil {
		return nil, err
	}
	spec.Reading.EveryField, spec.Reading.Drops = true, true
	j := &decontaminateJob{spec: spec}
	j.job, err = newJob(spec.Spec, events)
	return j, err
}

// searchRecords reads the test sets, and then searches each record as it is read.
func (j *decontaminateJob) searchRecords(ctx context.Context) error {
	work.Sweep(j.temporaryParent())
	j.events.Searching(j.inputs.Paths())
	defer j.events.Searched()
	j.limit.Enforce()
	items, err := j.readTests(ctx)
	if err != nil {
		return err
	}
	if j.WorkDir == "" {
		err := j.searchInMemory(ctx)
		if !errors.Is(err, corpus.ErrTooLarge) {
			return err
		}
		debug.FreeOSMemory()
	}
	_, err = j.runOnDisk(ctx, &disk.Job{Tests: disk.NewTests(items, j.spec.Contain, j.testSet)})
	return j.limit.explain(err)
}

// readTests makes the test set, and sets its memory aside. It returns the items of each benchmark.
func (j *decontaminateJob) readTests(ctx context.Context) (items []engine.Slice, err error) {
	j.tests, err = j.poolInputs.Read(ctx, 0)
	if err != nil {
		return nil, err
	}
	j.pool = j.tests.Corpus
	if err := j.cleanTest.check(j.pool); err != nil {
		return nil, err
	}
	j.listItems()
	for _, b := range j.benchmarks {
		texts := make(engine.Slice, len(b.found))
		for i := range texts {
			texts[i] = j.items[b.first+i].text
		}
		items = append(items, texts)
	}
	j.testSet, err = contamination.NewTestSet(ctx, items, j.spec.Contain)
	if err != nil {
		return nil, err
	}
	if err := j.checkSearchable(); err != nil {
		return nil, err
	}
	j.limit.aside += j.tests.Footprint() + int64(len(j.items))*testItemBytes + j.testSet.Footprint()
	return items, j.limit.check(disk.LeastRoom, "a run with these test sets")
}

// searchInMemory is for small inputs, which then need no work folder. It fails with corpus.ErrTooLarge for others.
func (j *decontaminateJob) searchInMemory(ctx context.Context) error {
	const (
		mostBytes              = 64 << 20
		ofRoom    memory.Share = 1.0 / 2
	)
	j.inputs.Reduce(contamination.Reducer(j.testSet))
	records, err := j.inputs.Read(ctx, int64(min(mostBytes, ofRoom.Of(j.limit.room()))))
	if err != nil {
		return err
	}
	j.records = records.Corpus
	if err := j.inspect(j.records); err != nil {
		return err
	}
	return j.takeNotes(ctx)
}
