package forecast

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/walk"
)

// A Trial is what would become of some records, were further decisions made. No others would change.
type Trial struct {
	Pending []decision.Decision
	Records []uint32 // in order
	Fates   []Fate   // of each
	rulings []decision.Ruling
}

// Try runs the clusters that some decisions may touch, on so many threads.
func (f *Forecast) Try(ctx context.Context, pending []decision.Decision, threads int) (*Trial, error) {
	records, earlier := f.clusters.touchedBy(pending)
	earlier = append(earlier, f.wideOnes...)
	slices.Sort(earlier)
	t := &Trial{Pending: pending, Records: records}
	_, err := f.run(ctx, t, slices.Compact(earlier), threads)
	return t, err
}

// run fills in a trial, under the forecast's decisions with these indexes, and then its own.
func (f *Forecast) run(ctx context.Context, t *Trial, indexes []int, threads int) (*pipeline.Run, error) {
	run := pipeline.New(f.Plan, f.source(t.Records, threads))
	run.Hasher, run.IsPart = f.hasher, threads == 1
	for _, i := range indexes {
		run.Decisions = append(run.Decisions, f.Decisions[i])
	}
	for k, d := range t.Pending {
		run.Decisions, indexes = append(run.Decisions, d), append(indexes, len(f.Decisions)+k)
	}
	if err := run.Search(ctx); err != nil {
		return nil, err
	}
	outcome, err := walk.Decide(ctx, run.Sets, run.Matches, f.Policy())
	if err != nil {
		return nil, err
	}

	t.Fates = make([]Fate, len(t.Records))
	for k, i := range t.Records {
		t.Fates[k].Original = i
	}
	for _, pair := range slices.Concat(run.Matches.Copies, run.Matches.PoolCopies) {
		original, repeat := pair.Records()
		t.Fates[repeat].Original = t.Records[original]
	}
	for _, r := range run.Matches.Rulings.All {
		r.Record, r.Other, r.Decision = t.Records[r.Record], t.Records[r.Other], int32(indexes[r.Decision])
		t.rulings = append(t.rulings, r)
	}
	return run, outcome.Each(ctx, func(k uint32, l walk.Link) {
		l.Leader = t.Records[l.Leader]
		t.Fates[k].Link = l
	})
}

// Fate returns that of any record, were the trial adopted.
func (t *Trial) Fate(f *Forecast, i uint32) Fate {
	k, isTried := slices.BinarySearch(t.Records, i)
	if isTried {
		return t.Fates[k]
	}
	return f.Fate(i)
}

// Inverse returns the decisions that put things back once the trial has been adopted.
// It must be called before that.
func (f *Forecast) Inverse(t *Trial) (inverse []decision.Decision) {
	var replaced []int
	for i := range t.Pending {
		standing, found := f.Standing(&t.Pending[i])
		if found {
			replaced = append(replaced, standing)
		} else {
			inverse = append(inverse, t.Pending[i].TakenBack())
		}
	}
	// A decision also replaces those on other spellings of its pair.
	for _, r := range t.rulings {
		before := f.OnPair(r.Record, r.Other)
		if int(r.Decision) >= len(f.Decisions) && before.Judgement != "" {
			replaced = append(replaced, int(before.Decision))
		}
	}
	slices.Sort(replaced)
	for _, i := range slices.Compact(replaced) {
		inverse = append(inverse, f.Decisions[i])
	}
	return inverse
}
