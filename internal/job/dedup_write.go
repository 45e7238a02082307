package job

import (
	"context"
	"io"
	"runtime/debug"
	"slices"

	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/text/record"
)

var annotationColumns = []string{"neardup_group", "neardup_verdict", "neardup_action"}

// write fills the outputs: the report, the groups, and the records if the outcome says so.
func (j *dedupJob) write(ctx context.Context, outputs *publish.Set, found result, outcome *Outcome) error {
	writeReport := func() error { return j.writeReport(ctx, outputs, found, outcome.Content) }
	writeGroups := func() error { return j.writeGroups(ctx, outputs, found, outcome) }
	writeBoth := func() error {
		if err := writeReport(); err != nil {
			return err
		}
		return writeGroups()
	}
	if outcome.Written {
		if err := j.writeInTasks(ctx, outputs, j.shards(found)); err != nil {
			return err
		}
	}
	var tasks []func() error
	for _, d := range j.destinations() {
		write := func(t corpus.Target) error { return j.writeTarget(ctx, outputs, found, d, t) }
		tasks = append(tasks, d.writers(outputs, outcome.Written, write)...)
	}
	switch {
	case found.canWriteAtOnce(len(tasks), true):
		tasks = slices.Insert(tasks, 0, writeReport, writeGroups)
	case found.canWriteAtOnce(len(tasks), false):
		tasks = slices.Insert(tasks, 0, writeBoth)
	default:
		if err := writeBoth(); err != nil {
			return err
		}
		debug.FreeOSMemory()
	}
	return runWriters(ctx, tasks)
}

// shards leaves out an annotated output, whose values only the coordinator has.
func (j *dedupJob) shards(found result) (shards []disk.Shard) {
	for _, d := range j.destinations() {
		if d != &j.output || !j.spec.Annotate {
			shards = append(shards, d.shards(d.selection(found), d == &j.output)...)
		}
	}
	return shards
}

func (j *dedupJob) writeTarget(
	ctx context.Context, outputs *publish.Set, found result, d *dedupDestination, t corpus.Target,
) error {
	if d == &j.output && j.spec.Annotate {
		return outputs.Write(t.Path, func(w io.Writer) error {
			return j.records.WriteAnnotated(ctx, t, w, annotationColumns, annotations(ctx, found))
		})
	}
	return writeSelected(ctx, outputs, j.records, t, d.selection(found), d == &j.output)
}

// selection picks the records that the destination takes.
func (d *dedupDestination) selection(found result) corpus.Selection {
	return func(from, to int) (corpus.Selected, error) {
		findings, _, err := findingsOf(found, from, to)
		differs := make([]bool, to-from) // from what becomes of a record without a finding
		for k := range findings {
			f := &findings[k]
			isTaken := f.Dropped && d.takesDropped || !f.Dropped && d.takesHeld
			differs[f.Record-from] = isTaken != d.takesKept
		}
		return corpus.Selected{Keep: func(i int) bool { return differs[i-from] != d.takesKept }}, err
	}
}

// annotations give the values of annotationColumns.
func annotations(ctx context.Context, found result) corpus.Selection {
	return func(from, to int) (corpus.Selected, error) {
		findings, roots, err := findingsOf(found, from, to)
		if err != nil {
			return corpus.Selected{}, err
		}
		numbers := make([]int32, to-from) // of each record's finding, from 1
		for k := range findings {
			numbers[findings[k].Record-from] = int32(k + 1)
		}
		root := func(row int) record.Ref {
			if numbers[row] == 0 {
				return record.Ref(from + row)
			}
			return roots[numbers[row]-1]
		}
		ids, err := found.lookUpIDs(ctx, rowsOfOne(to-from, root))
		values := func(i int, cells []string) []string {
			row := i - from
			id := string(ids.appendID(nil, 2*row, root(row)))
			if numbers[row] == 0 {
				return append(cells, id, "", report.Kept)
			}
			f := &findings[numbers[row]-1]
			return append(cells, id, f.Verdict.String(), report.Action(f.Dropped))
		}
		return corpus.Selected{Values: values}, err
	}
}
