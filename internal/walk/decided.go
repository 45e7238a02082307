package walk

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
)

// Overruled is a decision that clashed with others, or with the pool. The clash
// was resolved by keeping a record.
type Overruled struct {
	Decision int
	Reason   string
}

const (
	contradicted  = "it contradicts other decisions, which call two of these texts different"
	keeperDropped = "the text that it keeps is itself dropped, or would be in a circle of decisions"
	inPool        = "the text that it drops is in the pool, which never changes"
	keptApart     = "both of its texts match a third, so only one of them was dropped for it"
)

// yield is a decision that drops the record in one slot for that in another.
type yield struct {
	slot, keeper, decision int
	link                   Link
	void                   string // why it cannot be followed
}

// yields lists the decisions that drop a record, ordered by that record.
func (w *Walker) yields(ctx context.Context) ([]yield, error) {
	// Two texts that are different cannot both be the same as a third.
	clashing := map[int32]bool{}
	for _, apart := range w.Rulings.All {
		if apart.Judgement != decision.Different || len(w.Rulings.Of(apart.Record)) > len(w.Rulings.Of(apart.Other)) {
			continue
		}
		for _, third := range w.Rulings.Of(apart.Record) {
			if other := w.Rulings.OnPair(apart.Other, third.Other); third.Judgement == decision.Same && other.Judgement == decision.Same {
				clashing[third.Decision], clashing[other.Decision] = true, true
			}
		}
	}

	yields := make([]yield, 0, len(w.Rulings.All)/2)
	for _, r := range w.Rulings.All {
		if r.Judgement != decision.Same || r.Stays || int(max(r.Record, r.Other)) < w.sets.Pool {
			continue
		}
		y := yield{slot: w.matched.Slot(r.Record), keeper: w.matched.Slot(r.Other), decision: int(r.Decision)}
		if clashing[r.Decision] {
			y.void = contradicted
		} else if int(r.Record) < w.sets.Pool {
			y.void = inPool
		}
		yields = append(yields, y)
	}
	return yields, parallel.Ranges(ctx, w.sets.Threads(), len(yields), 256, func(worker, from, to int) error {
		for i := from; i < to; i++ {
			w.measure(w.judges[worker], &yields[i])
		}
		return nil
	})
}

// measure gives a yield the verdict and similarity that its pair really has.
func (w *Walker) measure(j *judge.Judge, y *yield) {
	keeper := w.matched.Records[y.keeper]
	pair := j.Pair(w.sets.Record(keeper), w.sets.Record(w.matched.Records[y.slot]))
	y.link = Link{Leader: keeper, Verdict: pair.Verdict, Drops: true, Decided: true, Similarity: pair.Similarity}
}

// followDecisions starts the links afresh with the drops that people decided.
// A record is dropped once one of its keepers is known to stay, and stays once
// all of them are known to be dropped. In a circle neither happens: all stay.
func (w *Walker) followDecisions(yields []yield) {
	clear(w.links)
	if w.Spared = map[int]bool{}; len(yields) == 0 {
		return
	}
	keepers := make([]int32, len(w.links)) // whose fate is not yet known
	first, next := make([]int32, len(w.links)), make([]int32, len(yields)+1)
	for i, y := range slices.Backward(yields) {
		if y.void == "" {
			keepers[y.slot]++
			first[y.keeper], next[i+1] = int32(i+1), first[y.keeper]
		}
	}
	var known []int
	for slot := range keepers {
		if keepers[slot] == 0 && first[slot] != 0 {
			known = append(known, slot)
		}
	}
	for at := 0; at < len(known); at++ {
		for i := first[known[at]]; i != 0; i = next[i] {
			y := &yields[i-1]
			if keepers[y.slot] == 0 {
				continue
			}
			if keepers[y.slot]--; !w.links[y.keeper].Drops {
				w.links[y.slot], keepers[y.slot] = y.link, 0
			}
			if keepers[y.slot] == 0 {
				known = append(known, y.slot)
			}
		}
	}
}

// withdrawBroken voids the decisions whose keeper the walk has dropped, and
// reports whether there were any. The records that they dropped then walk too.
func (w *Walker) withdrawBroken(yields []yield) (broken bool) {
	for i := range yields {
		if y := &yields[i]; y.void == "" && w.links[y.slot] == y.link && w.links[y.keeper].Drops {
			y.void, broken = keeperDropped, true
		}
	}
	return broken
}

// partedFromGroup reports whether a person called the record in a slot different
// from one that is already dropped for its leader. To drop both would lose that.
func (w *Walker) partedFromGroup(slot int, droppedBefore []bool) bool {
	for _, r := range w.Rulings.Of(w.matched.Records[slot]) {
		if r.Judgement != decision.Different || !w.matched.Has(r.Other) {
			continue
		}
		other := w.matched.Slot(r.Other)
		if l := w.links[other]; (other < slot || droppedBefore[other]) && l.Drops && l.Leader == w.links[slot].Leader {
			w.Spared[int(r.Decision)] = true
			return true
		}
	}
	return false
}

// overruled lists, in order, the decisions that left a record which would have been dropped.
func (w *Walker) overruled(yields []yield) (list []Overruled) {
	reasons := map[int]string{}
	for d := range w.Spared {
		reasons[d] = keptApart
	}
	for _, y := range yields {
		if !w.links[y.slot].Drops || y.void == contradicted {
			reasons[y.decision] = cmp.Or(y.void, keeperDropped)
		}
	}
	for _, d := range slices.Sorted(maps.Keys(reasons)) {
		list = append(list, Overruled{d, reasons[d]})
	}
	return list
}
