package main

import (
	"context"
	"io"
	"math"
	"runtime/debug"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/publish"
)

var annotationColumns = []string{"neardup_group", "neardup_verdict", "neardup_action"}

// fate is what becomes of a record. Fates combine into sets.
type fate uint8

const (
	kept fate = 1 << iota
	held
	dropped
)

func fateOf(f *engine.Finding) fate {
	if f.Dropped {
		return dropped
	}
	return held
}

func (f fate) String() string { return [...]string{kept: "kept", held: "held", dropped: "dropped"}[f] }

// write fills the outputs. A run that is stopped fills only the report.
func (j *dedupJob) write(ctx context.Context, outputs *publish.Set, result *dedupResult, tally *contentTally, stopped bool) error {
	tasks := []func() error{func() error { return j.writeReport(ctx, outputs, result, tally) }}
	for _, d := range j.destinations() {
		for _, t := range d.targets {
			if stopped {
				outputs.Skip(t.Path)
			} else {
				tasks = append(tasks, func() error { return j.writeTarget(ctx, outputs, result, d, t) })
			}
		}
	}
	// The report takes most of the room, which leaves enough for one plain file.
	if j.folder != nil && (len(tasks) > 2 || j.toWrite > int64(j.room.Bytes/4)) {
		if err := tasks[0](); err != nil {
			return err
		}
		tasks = tasks[1:]
		debug.FreeOSMemory()
	}
	const filesAtOnce = 16 // each waits for the disk
	return parallel.Each(ctx, filesAtOnce, len(tasks), func(_, i int) error { return tasks[i]() })
}

func (j *dedupJob) writeTarget(ctx context.Context, outputs *publish.Set, result *dedupResult, d *destination, t corpus.Target) error {
	wanted, fill := kept|held, j.records.Write
	switch {
	case d == &j.dropped:
		wanted, fill = dropped, j.records.WriteOnly
	case d == &j.held:
		wanted, fill = held, j.records.WriteOnly
	case j.held.path != "":
		wanted = kept
	case j.annotate:
		return outputs.Write(t.Path, func(w io.Writer) error {
			return j.records.WriteAnnotated(ctx, t, w, annotationColumns, j.annotations(ctx, result))
		})
	}
	selection := func(from, to int) (corpus.Selected, error) {
		findings, _, err := result.ofRecords(from, to)
		flipped := make([]bool, to-from) // from what becomes of a record without a finding
		for k := range findings {
			flipped[findings[k].Record-from] = (wanted&fateOf(&findings[k]) != 0) != (wanted&kept != 0)
		}
		return corpus.Selected{Keep: func(i int) bool { return flipped[i-from] != (wanted&kept != 0) }}, err
	}
	if omits, err := j.records.Omits(t, selection); err != nil {
		return err
	} else if omits {
		return outputs.Omit(t.Path)
	}
	return outputs.Write(t.Path, func(w io.Writer) error { return fill(ctx, t, w, selection) })
}

// annotations name a dropped record's group by the record that it was dropped for.
func (j *dedupJob) annotations(ctx context.Context, result *dedupResult) corpus.Selection {
	return func(from, to int) (corpus.Selected, error) {
		findings, roots, err := result.ofRecords(from, to)
		if err != nil {
			return corpus.Selected{}, err
		}
		numbers := make([]int32, to-from) // of each record's finding, from 1
		for k := range findings {
			numbers[findings[k].Record-from] = int32(k + 1)
		}
		group := func(row int) ref {
			if numbers[row] == 0 {
				return ref(from + row)
			}
			return ref(roots[numbers[row]-1])
		}
		ids := &lookup{job: &j.job}
		if j.folder != nil {
			ids, err = j.fetch(ctx, 1, to-from, math.MaxInt, false, func(row int) (a, b ref) { return group(row), group(row) })
		}
		return corpus.Selected{Values: func(i int, cells []string) []string {
			row := i - from
			if cells = append(cells, string(ids.appendID(nil, 2*row, group(row)))); numbers[row] == 0 {
				return append(cells, "", kept.String())
			}
			f := &findings[numbers[row]-1]
			return append(cells, f.Verdict.String(), fateOf(f).String())
		}}, err
	}
}
