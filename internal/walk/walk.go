package walk

import (
	"context"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// Link attaches a record to a leader.
type Link struct {
	Leader         uint32
	Verdict        verdict.Verdict
	Drops, Decided bool
	Similarity     float64
}

// CopyOf is the link of a copy to its original.
func CopyOf(original uint32) Link {
	return Link{Leader: original, Verdict: verdict.Same, Drops: true, Similarity: 1}
}

// Exists tells a link from the zero value.
func (l Link) Exists() bool { return l.Verdict != verdict.None || l.Decided }

func (l Link) beats(o Link) bool {
	switch {
	case l.Verdict != o.Verdict:
		return l.Verdict > o.Verdict
	case l.Similarity != o.Similarity:
		return l.Similarity > o.Similarity
	}
	return l.Leader < o.Leader
}

// Walker links records to their leaders. Where they are too many for memory, each
// block has its own, with the earlier leaders that it may match as its pool.
type Walker struct {
	Matches
	Policy
	KeptApart map[int]bool // decisions that kept a record out of a group
	// Keepers, unless nil, has the records that others outside the block are dropped for.
	Keepers record.Bitset
	// PoolOnly has a walk find only the best link of each record to the pool.
	PoolOnly bool

	sets       *record.Sets
	matched    *record.Subset // every record that may have a match; its slots index the slices below
	judges     []*judge.Judge // by worker
	links      []Link
	traits     []verdict.Traits
	cellHashes [][]content.CellHash // nil without content columns
	wording    []uint32             // the first record with the same wording, plus one; 0 if there is no other
	texts      []normalize.Text     // only if decisions cover differences
	implied    []record.Edge        // within the crowd, that such decisions call the same

	loosest        verdict.Verdict // that the current walk accepts
	textsByWording map[string]bool // for isRepeat
}

// NewWalker prepares the walks. The records in named get a link even if they match none.
func NewWalker(ctx context.Context, sets *record.Sets, m Matches, p Policy, named record.Bitset) (*Walker, error) {
	w := &Walker{
		Matches:   m,
		Policy:    p,
		sets:      sets,
		judges:    judge.ForWorkers(sets.Source, p.Policy),
		KeptApart: map[int]bool{},
	}
	if err := w.examine(ctx, named); err != nil {
		return nil, err
	}
	return w, w.findImplied(ctx)
}

// LinkOf returns the link of a record that has a match, or was named.
func (w *Walker) LinkOf(i uint32) *Link { return &w.links[w.matched.Slot(i)] }

func (w *Walker) inCrowd(i uint32) bool { return w.Crowd != nil && w.Crowd.Has(i) }

// A match is a record's verdict against a leader, by their slots.
type match struct {
	slot, leader int
	verdict      verdict.Verdict
	losesContent bool
	similarity   float64
}

// matchOf judges two records that reach the threshold and do not share their
// wording. It is judge.Pair for the many such pairs, from what examine has kept.
func (w *Walker) matchOf(worker, slot, leader int) match {
	if !w.covers(worker, leader, slot) {
		return match{slot: slot, leader: leader, verdict: verdict.Conflict, losesContent: true}
	}
	return match{slot: slot, leader: leader, verdict: verdict.Between(&w.traits[slot], &w.traits[leader])}
}

// offer returns the link that a match makes. It is empty if the pair is settled,
// or too loose for the current walk.
func (w *Walker) offer(m match) Link {
	l := Link{Leader: w.matched.Records[m.leader], Verdict: m.verdict, Similarity: m.similarity}
	onPair, onDifference := w.Rulings.OnPair(w.matched.Records[m.slot], l.Leader), decision.Open
	if w.texts != nil && !m.losesContent && !onPair.Settles() { // who judged the difference saw no content
		onDifference = w.Rulings.OnDifference(w.texts[m.slot], w.texts[m.leader])
	}
	judgement, byDifference := decision.InForce(onPair, onDifference)
	// A decision on the very pair has been followed before the walk.
	l.Decided = judgement == decision.Same && byDifference
	if m.verdict == verdict.None || !l.Decided && (judgement != decision.Open || l.Verdict < w.loosest) {
		return Link{}
	}
	l.Drops = l.Decided || w.loosest > verdict.Conflict
	return l
}

// Walk links each record that is not dropped yet to its best leader, if their
// verdict is the loosest allowed or closer. The loosest of all only holds.
func (w *Walker) Walk(ctx context.Context, loosest verdict.Verdict) error {
	w.loosest, w.textsByWording = loosest, map[string]bool{}
	dropped, keeper := make([]bool, len(w.links)), make([]bool, len(w.links))
	for slot, l := range w.links {
		dropped[slot] = l.Drops
		if l.Drops && loosest == verdict.Conflict {
			keeper[w.matched.Slot(l.Leader)] = true
		}
		if w.Keepers != nil && loosest == verdict.Conflict && w.Keepers.Has(w.matched.Records[slot]) {
			keeper[slot] = true
		}
	}
	crowd, byWording := newLeaders(w), map[uint32]*sameWording{}
	pieces, edges, implied := w.Edges, []record.Edge(nil), w.implied
	for slot, i := range w.matched.Records {
		const block = 2048
		if slot%block == 0 {
			if err := crowd.startBlock(ctx, slot, min(slot+block, len(dropped)), dropped); err != nil {
				return err
			}
		}
		// Earlier leaders have made their offers along the edges. These are the last.
		best := &w.links[slot]
		if !dropped[slot] && int(i) >= w.sets.Pool {
			crowd.visit(slot)
			w.visitWording(slot, byWording[w.wording[slot]])
			if best.Drops && !w.PoolOnly && (keeper[slot] || w.partedFromGroup(slot, dropped)) {
				*best = Link{}
			}
			if best.Exists() && !best.Drops && !w.PoolOnly {
				w.holdAgainstSameText(slot)
			}
		}
		leads := !best.Exists() && (!w.PoolOnly || int(i) < w.sets.Pool)
		if leads {
			crowd.add(i)
			w.fileByWording(byWording, slot)
		}

		for len(edges) == 0 && len(pieces) > 0 {
			edges, pieces = pieces[0], pieces[1:]
		}
		for _, list := range [...]*[]record.Edge{&edges, &implied} {
			for ; len(*list) > 0 && (*list)[0].A == i; *list = (*list)[1:] {
				if e := (*list)[0]; leads && !dropped[w.matched.Slot(e.B)] {
					w.followEdge(w.matched.Slot(e.B), slot, e.Similarity)
				}
			}
		}
	}
	return nil
}

// take makes a match the link of its record, if that is the best offer so far.
func (w *Walker) take(m match) {
	offer := w.offer(m)
	if offer.beats(w.links[m.slot]) {
		w.links[m.slot] = offer
	}
}

// followEdge leaves two records with one wording to visitWording.
func (w *Walker) followEdge(slot, leader int, similarity float64) {
	if !w.shareWording(slot, leader) {
		m := w.matchOf(0, slot, leader)
		m.similarity = similarity
		w.take(m)
	}
}
