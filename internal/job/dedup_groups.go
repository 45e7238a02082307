package job

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/group"
	"github.com/neardup/neardup/internal/text/record"
)

// LargeGroup is one of the records that count most, with all that were dropped for them.
// It has no text, since logs and summaries reach people who must not see the records.
type LargeGroup struct {
	ID    string `json:"id"`
	Count int64  `json:"count"`
}

// longestWording, in characters, lets all wordings of a group fit a workbook's cell.
const longestWording = 500

// The shares of result.room.
const (
	groupCounter memory.Share = 3.0 / 4
	groupWeights memory.Share = 1.0 / 8 // there are two
)

func (j *dedupJob) noWeights() error {
	return option.Errorf("%s %q is no column of any file; name one that has the counts",
		option.Weight, j.Reading.Weight)
}

// writeGroups fills in the largest groups of the outcome, and writes all of them if the job asks for that.
func (j *dedupJob) writeGroups(ctx context.Context, outputs *publish.Set, found result, outcome *Outcome) error {
	hasWeights := j.records.HasWeights() || j.pool.HasWeights()
	if j.Reading.Weight != "" && j.records.Len() > 0 && !hasWeights {
		return j.noWeights()
	}
	counter := group.NewCounter(ctx, found.room().Share(groupCounter), j.spec.Groups != "" || hasWeights)
	defer counter.Close()
	count, err := j.countGroups(ctx, found, counter)
	if err != nil {
		return err
	}
	outcome.Largest = []LargeGroup{}
	current := groupWindow{found: found, counter: counter}
	load := func(from, left int) (to int, err error) {
		err = current.moveTo(ctx, from, left)
		for _, row := range current.rows[:min(len(current.rows), max(group.Largest-from, 0))] {
			if row.Count > 1 {
				outcome.Largest = append(outcome.Largest, LargeGroup{row.ID, row.Count})
			}
		}
		return from + len(current.rows), err
	}
	if j.spec.Groups == "" {
		count = min(count, group.Largest)
		for from := 0; from < count && err == nil; {
			from, err = load(from, count-from)
		}
		return err
	}
	rows := report.Rows{Count: count, Load: func(from int) (int, error) { return load(from, count-from) }}
	return outputs.Write(j.spec.Groups, func(w io.Writer) error {
		row := func(i int) report.GroupRow { return current.rows[i-current.first] }
		return report.WriteGroups(ctx, w, j.groupsFormat, j.Reading.Threads, rows, row)
	})
}

// countGroups returns how many there are. A record of the pool counts for nothing, unless the pool has weights.
func (j *dedupJob) countGroups(ctx context.Context, found result, counter *group.Counter) (count int, err error) {
	stats, room := found.stats(), found.room().Share(groupWeights)
	weights, err := j.records.Weights(ctx, room)
	if err != nil {
		return 0, err
	}
	poolWeights, err := j.pool.Weights(ctx, room)
	defer func() { err = cmp.Or(err, weights.Close(), poolWeights.Close()) }()
	for from := 0; from < found.Findings() && err == nil; {
		from, err = j.countFindings(ctx, found, from, counter, weights)
	}
	if err != nil {
		return 0, err
	}
	return counter.Sum(stats.Against+stats.Records, func(keeper int) (weight int64, isListed bool) {
		switch {
		case keeper >= stats.Against:
			return weights.Of(keeper - stats.Against), true
		case poolWeights != nil:
			return poolWeights.Of(keeper), true
		}
		return 0, false
	})
}

// countFindings takes as many as fit, and returns where they end.
func (j *dedupJob) countFindings(
	ctx context.Context, found result, from int, counter *group.Counter, weights *corpus.Weights,
) (to int, err error) {
	pool, withWordings := found.stats().Against, j.spec.Groups != ""
	var w window
	w.findings, _, err = found.Read(from, from+groupRows(found, found.Findings()-from))
	count := len(w.findings)
	if withWordings && err == nil {
		w.records, count, err = found.lookUp(ctx, rows{count, w.refs}, true)
	}
	for k := 0; k < count && err == nil; k++ {
		ownRef, matchRef := w.refs(k)
		own, match := ownRef.Position(pool), matchRef.Position(pool)
		if !w.findings[k].Dropped {
			counter.AddHeld(own, match)
			continue
		}
		var text, keptText string
		if withWordings {
			text, keptText = w.records.record(2*k, ownRef).Text, w.records.record(2*k+1, matchRef).Text
		}
		if weight := weights.Of(ownRef.Index()); text == keptText {
			counter.AddDropped(own, match, weight)
		} else {
			counter.AddWording(own, match, weight, text)
		}
	}
	return from + count, err
}

// groupRows is how many rows to take at a time beside a counter, of so many that are left.
func groupRows(found result, left int) int {
	const most = 1 << 16
	return min(left, most, found.windowRows(most, true)/2+1)
}

// groupWindow is the groups that their writer is at.
type groupWindow struct {
	found   result
	counter *group.Counter
	first   int
	rows    []report.GroupRow

	// These are taken from the counter, and may be left over from a window whose texts did not fit.
	groups []group.Group
	others []int
}

// moveTo takes at least one of the groups that are left.
func (w *groupWindow) moveTo(ctx context.Context, from, left int) (err error) {
	w.first, w.rows = from, w.rows[:0]
	for most := groupRows(w.found, left); len(w.groups)+len(w.others) < most; {
		var g group.Group
		g, w.others, err = w.counter.Next(w.others)
		if err != nil {
			return err
		}
		w.groups = append(w.groups, g)
	}
	pool := w.found.stats().Against
	keeper := func(k int) record.Ref { return record.RefAt(w.groups[k].Keeper, pool) }
	records, count, err := w.found.lookUp(ctx, rowsOfOne(len(w.groups), keeper), true)
	if err != nil {
		return err
	}
	listed := 0
	for _, g := range w.groups[:count] {
		listed += g.Others()
	}
	others, err := w.wordingsOf(ctx, w.others[:listed])
	if err != nil {
		return err
	}
	for k, g := range w.groups[:count] {
		w.rows = append(w.rows, report.GroupRow{
			ID: string(records.appendID(nil, 2*k, keeper(k))), Text: records.record(2*k, keeper(k)).Text,
			Count: g.Count, Held: g.Held, Wordings: g.Wordings, Others: others[:g.Others()],
		})
		others = others[g.Others():]
	}
	w.groups, w.others = slices.Delete(w.groups, 0, count), slices.Delete(w.others, 0, listed)
	return nil
}

// wordingsOf returns the start of each record's text.
func (w *groupWindow) wordingsOf(ctx context.Context, positions []int) (wordings []string, _ error) {
	pool := w.found.stats().Against
	for len(positions) > 0 {
		ref := func(k int) record.Ref { return record.RefAt(positions[k], pool) }
		records, count, err := w.found.lookUp(ctx, rowsOfOne(len(positions), ref), true)
		if err != nil {
			return nil, err
		}
		for k := range count {
			wordings = append(wordings, report.Excerpt(records.record(2*k, ref(k)).Text, longestWording))
		}
		positions = positions[count:]
	}
	return wordings, nil
}
