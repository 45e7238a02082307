package job

import (
	"context"
	"io"
	"slices"
	"sort"
	"strconv"

	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/contamination"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/report"
)

var contaminationColumns = []string{"neardup_match_id", "neardup_coverage", "neardup_action"}

func (j *decontaminateJob) prepareOutputs() (_ *publish.Set, err error) {
	j.output.path, j.dropped.path, j.cleanTest.path = j.spec.Output, j.spec.Dropped, j.spec.CleanTest
	j.report, j.reportFormat, err = j.spec.planReport()
	if err != nil {
		return nil, err
	}
	var paths []string
	var opts publish.Options
	if j.report != "" {
		paths = append(paths, j.report)
	}
	// The clean test set is no part of the training data, so even a dry run writes it.
	written, err := j.cleanTest.plan(j.poolInputs, false, &opts)
	if err != nil {
		return nil, err
	}
	paths = append(paths, written...)
	for _, d := range []*destination{&j.dropped, &j.output} {
		written, err := d.plan(j.inputs, j.spec.DryRun, &opts)
		if err != nil {
			return nil, err
		}
		paths = append(paths, written...)
	}
	return j.prepareRecords(&j.spec.OutputSpec, paths, opts)
}

func (j *decontaminateJob) checkTargets(ctx context.Context, records *corpus.Corpus) error {
	for _, d := range []*destination{&j.dropped, &j.output} {
		if err := d.check(records); err != nil {
			return err
		}
	}
	if j.spec.Annotate {
		return records.CheckNames(ctx, contaminationColumns)
	}
	return nil
}

// write fills the outputs: the report, the clean test set, and the records if they are written.
func (j *decontaminateJob) write(ctx context.Context, outputs *publish.Set, written bool) error {
	writeOutput := func(t corpus.Target) error {
		if !j.spec.Annotate {
			return writeSelected(ctx, outputs, j.records, t, j.selection(false), true)
		}
		return outputs.Write(t.Path, func(w io.Writer) error {
			return j.records.WriteAnnotated(ctx, t, w, contaminationColumns, j.selection(false))
		})
	}
	writeDropped := func(t corpus.Target) error {
		return writeSelected(ctx, outputs, j.records, t, j.selection(true), false)
	}
	writeCleanTest := func(t corpus.Target) error { return writeSelected(ctx, outputs, j.pool, t, j.notFound(), true) }
	if written {
		if err := j.writeInTasks(ctx, outputs, j.shards()); err != nil {
			return err
		}
	}
	writers := slices.Concat(
		j.cleanTest.writers(outputs, true, writeCleanTest),
		j.dropped.writers(outputs, written, writeDropped),
		j.output.writers(outputs, written, writeOutput),
	)
	if j.report != "" {
		writers = slices.Insert(writers, 0, func() error {
			return outputs.Write(j.report, func(w io.Writer) error { return j.writeReport(ctx, w) })
		})
	}
	j.notes = append(j.notes, conversionNotes(j.pool, &j.cleanTest)...)
	if written {
		j.notes = append(j.notes, conversionNotes(j.records, &j.output, &j.dropped)...)
	}
	return runWriters(ctx, writers)
}

// shards leaves out an annotated output, whose values only the coordinator has.
func (j *decontaminateJob) shards() []disk.Shard {
	shards := j.dropped.shards(j.selection(true), false)
	if !j.spec.Annotate {
		shards = append(shards, j.output.shards(j.selection(false), true)...)
	}
	return shards
}

// removedAmong returns the removals of the records from one up to another.
func (j *decontaminateJob) removedAmong(from, to int) []removal {
	before := func(record int) int {
		return sort.Search(len(j.removed), func(k int) bool { return j.removed[k].record >= record })
	}
	return j.removed[before(from):before(to)]
}

// selection keeps the removed records or else the others, and gives the values of contaminationColumns.
func (j *decontaminateJob) selection(keepsRemoved bool) corpus.Selection {
	return func(from, to int) (corpus.Selected, error) {
		removed := j.removedAmong(from, to)
		numbers := make([]int32, to-from) // of each record's removal, from 1
		for k, r := range removed {
			numbers[r.record-from] = int32(k + 1)
		}
		keep := func(i int) bool { return (numbers[i-from] > 0) == keepsRemoved }
		values := func(i int, cells []string) []string {
			if numbers[i-from] == 0 {
				return append(cells, "", "", report.Kept)
			}
			r := removed[numbers[i-from]-1]
			coverage := strconv.FormatFloat(r.coverage, 'f', 6, 64)
			return append(cells, j.idOf(r.item), coverage, report.Action(true))
		}
		return corpus.Selected{Keep: keep, Values: values}, nil
	}
}

// notFound keeps the records of the test files of which no item was found.
func (j *decontaminateJob) notFound() corpus.Selection {
	found := make([]bool, j.tests.Len())
	for _, b := range j.benchmarks {
		for k, isFound := range b.found {
			record := j.items[b.first+k].record
			found[record] = found[record] || isFound
		}
	}
	return func(int, int) (corpus.Selected, error) {
		return corpus.Selected{Keep: func(i int) bool { return !found[i] }}, nil
	}
}

func (j *decontaminateJob) writeReport(ctx context.Context, w io.Writer) error {
	var (
		window []corpus.Reduced
		first  int // the row that it starts with
	)
	load := func(from int) (to int, err error) {
		first = from
		window, err = j.records.ReducedFrom(j.removed[from].record)
		return from + len(window), err
	}
	row := func(i int) report.ContaminationRow {
		f, item := contamination.Decode(window[i-first].Text), j.removed[i].item
		return report.ContaminationRow{
			ID: window[i-first].ID, MatchID: j.idOf(item), Coverage: f.Coverage,
			Passage: f.Passage, MatchText: j.items[item].text,
			Benchmark: j.benchmarks[f.Items[0].Benchmark].path, Items: len(f.Items),
		}
	}
	rows := report.Rows{Count: len(j.removed), Load: load}
	return report.WriteContamination(ctx, w, j.reportFormat, j.Reading.Threads, rows, row)
}
