package job

import (
	"cmp"
	"context"
	"strings"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/group"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/walk/keep"
)

// DedupSpec is what Dedup is told.
type DedupSpec struct {
	Spec
	OutputSpec
	Held   string // takes the held records, as Output does the kept
	Groups string // the path of a table with a row for each kept record

	Agree     []string // the content columns, or "auto" or "none"
	Keep      keep.Order
	Rules     string // see ReadRules
	Decisions string // the path of a decisions file

	Command []string // that repeats the job, for its review
}

// DedupResult is what Dedup tells its caller.
type DedupResult struct {
	Result
	Report    string // where it was written, or ""
	Decisions int    // how many were read
	// Forgotten is the path of decisions on the last report, if the job was given none.
	Forgotten string
	// Agreed is the content columns. NotInPool is those that did not count against the pool.
	Agreed, NotInPool []string
	AgreesAuto        bool // the columns were found, not named
}

type dedupJob struct {
	*job
	spec DedupSpec

	output, dropped, held      dedupDestination
	report                     string // path
	reportFormat, groupsFormat report.Format
	journal                    *journal.Journal // nil without decisions
	forgotten                  string
}

func (spec *DedupSpec) setAgreement() {
	switch strings.Join(spec.Agree, ",") {
	case "", "auto":
	case "none":
		spec.Reading.Agree.None = true
	default:
		spec.Reading.Agree.Columns = spec.Agree
	}
}

func newDedupJob(spec DedupSpec, events Events) (_ *dedupJob, err error) {
	if spec.Options.OnlyAgainst && len(spec.Against) == 0 {
		return nil, option.Errorf("%s needs a pool; name it with %s", option.OnlyAgainst, option.Against)
	}
	spec.Reading.Rank, spec.Reading.Drops = spec.Keep.Column, true
	spec.setAgreement()
	j := &dedupJob{spec: spec}
	j.job, err = newJob(spec.Spec, events)
	if err == nil && (spec.Groups != "" || spec.Reading.Weight != "" || spec.Keep.Kind == keep.Commonest) {
		j.countingBytes = group.BytesPerRecord
	}
	return j, err
}

// Dedup writes the records without their duplicates, and the report. With a
// TooManyDroppedError, the result is valid too.
func Dedup(ctx context.Context, spec DedupSpec, events Events) (_ DedupResult, err error) {
	j, err := newDedupJob(spec, events)
	if err != nil {
		return DedupResult{}, err
	}
	outputs, err := j.prepareOutputs()
	if err != nil {
		return DedupResult{}, err
	}
	defer outputs.Abort()
	if err := j.readJudgements(ctx); err != nil {
		return DedupResult{}, err
	}
	if err := j.checkReport(ctx, outputs); err != nil {
		return DedupResult{}, err
	}
	j.inspect = func(records *corpus.Corpus) error { return j.checkTargets(ctx, records) }

	defer func() { j.releaseFolder(err) }()
	found, err := j.search(ctx, &disk.Job{Keep: spec.Keep}, j.dedupInMemory)
	if err != nil {
		return DedupResult{}, err
	}
	return j.publish(ctx, outputs, found)
}

func (j *dedupJob) dedupInMemory(ctx context.Context, m *inMemory, options engine.Options) (err error) {
	if j.spec.Keep.Kind == keep.Commonest {
		options.Priority, err = priorityByUse(ctx, m)
	} else {
		options.Priority, err = j.spec.Keep.Of(ctx, m.records)
	}
	if err != nil {
		return err
	}
	m.dedup, err = engine.Dedup(ctx, m.records, options)
	if err == nil {
		m.found, m.withRoots = m.dedup.Stats, j.spec.Annotate
	}
	return err
}

// priorityByUse puts the commonest texts first.
func priorityByUse(ctx context.Context, m *inMemory) (func(i int) float64, error) {
	weights, err := m.records.Weights(ctx, m.room())
	if err != nil {
		return nil, err
	}
	uses := keep.NewUses(ctx, m.room())
	defer uses.Close()
	priorities := make([]float64, m.records.Len())
	for i := range priorities {
		uses.Add(i, m.records.Text(i), weights.Of(i))
	}
	err = uses.Rank(func(i int, priority float64) { priorities[i] = priority })
	return func(i int) float64 { return priorities[i] }, cmp.Or(err, weights.Close())
}

// publish writes all that the search has found.
func (j *dedupJob) publish(ctx context.Context, outputs *publish.Set, found result) (DedupResult, error) {
	stats := found.stats()
	outcome, err := j.outcomeOf(found)
	if err != nil {
		return DedupResult{}, err
	}
	undecided := outcome.Dropped - outcome.Decided // what a person asked for is no accident
	refusal := j.spec.MaxDrop.check(undecided, stats.Records, " without a decision", j.report)
	outcome.Written = refusal == nil && !j.spec.DryRun
	if err := j.write(ctx, outputs, found, outcome); err != nil {
		return DedupResult{}, err
	}
	if err := j.checkReport(ctx, outputs); err != nil { // again: someone may have saved it meanwhile
		return DedupResult{}, err
	}
	if outcome.Written {
		notes := conversionNotes(j.records, &j.output.destination, &j.held.destination, &j.dropped.destination)
		j.notes = append(j.notes, notes...)
	}
	summary := j.summarize(stats)
	summary.Outcome = outcome
	j.addSettings(&summary.Settings)

	result := DedupResult{Report: j.report, Decisions: len(j.Options.Decisions), Forgotten: j.forgotten}
	result.Agreed, result.AgreesAuto = j.records.ContentColumns(), j.Reading.Agree.Auto()
	columns := j.columns()
	for _, name := range result.Agreed {
		column, _ := columns.Named(name)
		if j.pool != nil && !column.InPool {
			result.NotInPool = append(result.NotInPool, name)
		}
	}
	result.Summary, result.Stats = summary, stats
	result.Run, err = j.commit(outputs, summary)
	if err != nil {
		return DedupResult{}, err
	}
	return result, refusal
}

func (j *dedupJob) columns() *content.Columns {
	return content.NewColumns(j.records.ContentColumns(), j.pool.ContentColumns())
}
