package walk

import (
	"context"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// Link attaches a record to a leader.
type Link struct {
	Leader         uint32
	Verdict        verdict.Verdict
	Drops, Decided bool
	IsLoose        bool // the two match only as variants
	Similarity     float64
}

// CopyOf is the link of a copy to its original.
func CopyOf(original uint32) Link {
	return Link{Leader: original, Verdict: verdict.Same, Drops: true, Similarity: 1}
}

// Exists tells a link from the zero value.
func (l Link) Exists() bool { return l.Verdict != verdict.None || l.Decided }

// Beats reports whether a record would rather take this link than another.
func (l Link) Beats(o Link) bool {
	switch {
	case l.Verdict != o.Verdict:
		return l.Verdict > o.Verdict
	case l.IsLoose != o.IsLoose:
		return o.IsLoose
	case l.Similarity != o.Similarity && !l.IsLoose: // the most similar variant could only be found by trying all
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
	// PoolOnly has a walk find only the best link of each record to the pool.
	PoolOnly bool

	sets       *record.Sets
	matched    *record.Subset // every record that may have a match; its slots index the slices below
	judges     []*judge.Judge // by worker
	links      []Link
	traits     []verdict.Traits
	cellHashes [][]content.CellHash // nil without content columns
	wording    []uint32             // the first record with the same wording, plus one; 0 if there is no other
	variant    []uint32             // likewise
	// againstFirst is each record judged against its first variant. Most
	// groups are small, so that spares the walk, which has one thread.
	againstFirst []*judge.Result
	wordingCells [][]content.CellHash // see noteWordingCells
	orders       []optionOrder        // nil unless dropsOnlyInOrder
	wide         wideFacts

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
	return w, nil
}

// LinkOf returns the link of a record that has a match, or was named.
func (w *Walker) LinkOf(i uint32) *Link { return &w.links[w.matched.Slot(i)] }

func (w *Walker) inCrowd(i uint32) bool { return w.Crowd != nil && w.Crowd.Has(i) }

// Walk links each record that is not dropped yet to its best leader, if their
// verdict is the loosest allowed or closer. The loosest of all only holds.
func (w *Walker) Walk(ctx context.Context, loosest verdict.Verdict) error {
	w.loosest, w.textsByWording = loosest, map[string]bool{}
	clear(w.wide.keptBy)
	dropped := make([]bool, len(w.links))
	for slot, l := range w.links {
		dropped[slot] = l.Drops
	}
	crowd, byEdits, byWording := newLeaders(w), newEditLeaders(w), map[uint32]*sameWording{}
	byVariant := newVariantLeaders(w)
	pieces, edges := w.Edges, []record.Edge(nil)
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
			byVariant.visit(slot)
			byEdits.visit(slot)
			if !w.PoolOnly {
				w.conclude(slot, dropped)
			}
		}
		leads := !best.Exists() && (!w.PoolOnly || int(i) < w.sets.Pool) && w.mayLead(slot)
		if leads {
			crowd.add(i)
			byVariant.add(slot)
			byEdits.add(slot)
			w.fileByWording(byWording, slot)
		}

		for len(edges) == 0 && len(pieces) > 0 {
			edges, pieces = pieces[0], pieces[1:]
		}
		for ; len(edges) > 0 && edges[0].A == i; edges = edges[1:] {
			later := w.matched.Slot(edges[0].B)
			if leads && !dropped[later] {
				w.followEdge(later, slot, edges[0].Similarity)
			}
		}
	}
	return nil
}

func (w *Walker) mayLead(slot int) bool { return !w.OnlyAgainst || w.isAgainst(slot) }

// conclude has the last word on a record that has had all its offers.
func (w *Walker) conclude(slot int, droppedBefore []bool) {
	best := &w.links[slot]
	switch {
	case !best.Exists():
	case w.Rulings.IsNew(w.matched.Records[slot]):
		*best = Link{}
	case !best.Drops:
		w.holdAgainstSameText(slot)
	case best.Verdict < w.Drop && w.isKept(slot), w.partedFromGroup(slot, droppedBefore):
		*best = Link{}
	}
}
