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
	calledNew     = "the text that it drops was called new"
	keptApart     = "both of its texts match a third, so only one of them was dropped for it"
)

// decidedDrop is a decision that drops the record in one slot for that in another.
type decidedDrop struct {
	slot, keeper, decision int
	link                   Link
	void                   string // why it cannot be followed
}

// decidedDrops lists the decisions that drop a record, ordered by that record.
func (w *Walker) decidedDrops(ctx context.Context) ([]decidedDrop, error) {
	// Two texts that are different cannot both be the same as a third.
	clashing := map[int32]bool{}
	for _, apart := range w.Rulings.All {
		isPair := apart.Judgement == decision.Different && apart.Record != apart.Other
		if !isPair || len(w.Rulings.Of(apart.Record)) > len(w.Rulings.Of(apart.Other)) {
			continue
		}
		for _, third := range w.Rulings.Of(apart.Record) {
			other := w.Rulings.OnPair(apart.Other, third.Other)
			if third.Judgement == decision.Same && other.Judgement == decision.Same {
				clashing[third.Decision], clashing[other.Decision] = true, true
			}
		}
	}

	drops := make([]decidedDrop, 0, len(w.Rulings.All)/2)
	for _, r := range w.Rulings.All {
		if r.Judgement != decision.Same || r.Stays || int(max(r.Record, r.Other)) < w.sets.Pool {
			continue
		}
		if w.OnlyAgainst && int(min(r.Record, r.Other)) >= w.sets.Against {
			continue
		}
		d := decidedDrop{slot: w.matched.Slot(r.Record), keeper: w.matched.Slot(r.Other), decision: int(r.Decision)}
		switch {
		case clashing[r.Decision]:
			d.void = contradicted
		case int(r.Record) < w.sets.Pool:
			d.void = inPool
		case w.Rulings.IsNew(r.Record):
			d.void = calledNew
		}
		drops = append(drops, d)
	}
	return drops, parallel.Ranges(ctx, w.sets.Threads(), len(drops), 256, func(worker, from, to int) error {
		for i := from; i < to; i++ {
			w.measure(w.judges[worker], &drops[i])
		}
		return nil
	})
}

// measure gives a decidedDrop the verdict and similarity that its pair really has.
func (w *Walker) measure(j *judge.Judge, d *decidedDrop) {
	keeper := w.matched.Records[d.keeper]
	pair := j.Pair(w.sets.Record(keeper), w.sets.Record(w.matched.Records[d.slot]))
	d.link = Link{Leader: keeper, Verdict: pair.Verdict, Drops: true, Decided: true, Similarity: pair.Similarity}
}

// followDecisions starts the links afresh with the drops that people decided.
// A record is dropped once one of its keepers is known to stay, and stays once
// all of them are known to be dropped. In a circle neither happens: all stay.
func (w *Walker) followDecisions(drops []decidedDrop) {
	clear(w.links)
	w.KeptApart = map[int]bool{}
	if len(drops) == 0 {
		return
	}
	keepers := make([]int32, len(w.links)) // of which it is not yet known whether they stay
	first, next := make([]int32, len(w.links)), make([]int32, len(drops)+1)
	for i, d := range slices.Backward(drops) {
		if d.void == "" {
			keepers[d.slot]++
			first[d.keeper], next[i+1] = int32(i+1), first[d.keeper]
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
			d := &drops[i-1]
			if keepers[d.slot] == 0 {
				continue
			}
			keepers[d.slot]--
			if !w.links[d.keeper].Drops {
				w.links[d.slot], keepers[d.slot] = d.link, 0
			}
			if keepers[d.slot] == 0 {
				known = append(known, d.slot)
			}
		}
	}
}

// withdrawBroken voids the decisions whose keeper the walk has dropped, and
// reports whether there were any. The records that they dropped then walk too.
func (w *Walker) withdrawBroken(drops []decidedDrop) (broken bool) {
	for i := range drops {
		if d := &drops[i]; d.void == "" && w.links[d.slot] == d.link && w.links[d.keeper].Drops {
			d.void, broken = keeperDropped, true
		}
	}
	return broken
}

// partedFromGroup reports whether a person called the record in a slot different
// from one that is already dropped for its leader. To drop both would lose that.
func (w *Walker) partedFromGroup(slot int, droppedBefore []bool) bool {
	for _, r := range w.Rulings.Of(w.matched.Records[slot]) {
		if r.Judgement != decision.Different || int(r.Other) >= w.sets.Len() || !w.matched.Has(r.Other) {
			continue
		}
		other := w.matched.Slot(r.Other)
		if l := w.links[other]; (other < slot || droppedBefore[other]) && l.Drops && l.Leader == w.links[slot].Leader {
			w.KeptApart[int(r.Decision)] = true
			return true
		}
	}
	return false
}

// overruled lists, in order, the decisions that left a record which would have been dropped.
func (w *Walker) overruled(drops []decidedDrop) (list []Overruled) {
	reasons := map[int]string{}
	for d := range w.KeptApart {
		reasons[d] = keptApart
	}
	for _, d := range drops {
		if !w.links[d.slot].Drops || d.void == contradicted {
			reasons[d.decision] = cmp.Or(d.void, keeperDropped)
		}
	}
	for _, d := range slices.Sorted(maps.Keys(reasons)) {
		list = append(list, Overruled{d, reasons[d]})
	}
	return list
}
