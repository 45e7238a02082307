package walk

import (
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
)

// wideFacts is what the decisions on differences and kinds need to know, by slot.
// Each slice is nil unless some decision needs it.
type wideFacts struct {
	finders []*decision.WayFinder // by worker
	texts   []normalize.Text
	// The residues of the texts, without the words of the edits that are the same, and of all that are settled.
	withoutSame, withoutSettled []uint64
	// The cells that a keeper must have, and those that it must have not to be parted from the record.
	binding, parting [][]content.CellHash
	keptBy           []uint32 // a leader from which a difference parts the record, plus one
}

func (w *Walker) makeWideFacts(slots int) {
	wide := w.Rulings.Wide
	if wide.HasEdits() {
		w.wide.texts, w.wide.keptBy = make([]normalize.Text, slots), make([]uint32, slots)
		w.wide.withoutSame, w.wide.withoutSettled = make([]uint64, slots), make([]uint64, slots)
		for range w.sets.Threads() {
			w.wide.finders = append(w.wide.finders, decision.NewWayFinder(w.sets.Source, w.Policy.Policy))
		}
	}
	w.wide.binding = w.cellHashes
	if wide != nil && wide.HasSameColumn {
		w.wide.binding = make([][]content.CellHash, slots)
	}
	if wide != nil && wide.HasDifferentColumn {
		w.wide.parting = make([][]content.CellHash, slots)
	}
}

func (w *Walker) noteWideText(slot int, text normalize.Text) {
	w.wide.texts[slot] = text
	w.wide.withoutSettled[slot] = w.Rulings.Wide.Settled.Residue(text)
	if w.hasUnlistedMatches(slot) {
		w.wide.withoutSame[slot] = w.Rulings.Wide.Same.Residue(text)
	}
}

func (w *Walker) noteWideCells(worker, slot int, cells content.Cells) {
	wide := w.Rulings.Wide
	if wide != nil && wide.HasSameColumn {
		w.wide.binding[slot] = w.judges[worker].AppendCellHashesIn(nil, cells, w.binds)
	}
	if wide != nil && wide.HasDifferentColumn {
		w.wide.parting[slot] = w.judges[worker].AppendCellHashesIn(nil, cells, w.isParting)
	}
}

func (w *Walker) binds(c content.Column, _ string) bool {
	return w.Rulings.Wide.OnColumn(c) != decision.Same
}

func (w *Walker) isParting(c content.Column, _ string) bool {
	return w.Rulings.Wide.OnColumn(c) == decision.Different
}

// effectOf is decision.WayFinder.Of and Wide.Effect, but finds only the ways that some decision may be about.
func (w *Walker) effectOf(worker int, m match) decision.Effect {
	if w.Rulings.Wide == nil {
		return decision.Effect{}
	}
	ways := w.waysOf(worker, m)
	if w.wide.texts != nil && w.wide.withoutSettled[m.slot] == w.wide.withoutSettled[m.leader] {
		w.wide.finders[worker].FindEdits(&ways, w.Rulings.Wide, w.wide.texts[m.leader], w.wide.texts[m.slot])
	}
	return w.Rulings.Wide.Effect(&ways, w.Drop)
}

func (w *Walker) waysOf(worker int, m match) decision.Ways {
	if m.judged != nil {
		return decision.WaysOf(m.judged)
	}
	pair := judge.Result{OfTexts: m.ofTexts, Aspects: w.traits[m.slot].Differing(&w.traits[m.leader])}
	if m.losesContent {
		pair.Columns = w.judges[worker].LostColumns(w.recordIn(m.leader), w.recordIn(m.slot))
	}
	return decision.WaysOf(&pair)
}

// isKept reports whether a person has kept a record, so that no wide decision may drop it.
func (w *Walker) isKept(slot int) bool {
	_, byDifference := w.KeptBy(w.matched.Records[slot])
	return byDifference || w.Rulings.Keep(w.matched.Records[slot])
}

// KeptBy returns a leader that a decision on their difference calls different from a record.
func (w *Walker) KeptBy(i uint32) (leader uint32, found bool) {
	if w.wide.keptBy == nil {
		return 0, false
	}
	kept := w.wide.keptBy[w.matched.Slot(i)]
	return kept - 1, kept != 0
}

// editLeaders finds the matches within the crowd, and among variants, whose edits are settled. The search
// among leaders passes over these while it seeks closer verdicts.
type editLeaders struct {
	*Walker
	// These have the slots of the leaders by residue, and by content. They are nil in a walk that has no use for them.
	bySame, bySettled map[uint64]*content.Index
	set               shingle.Set
}

func newEditLeaders(w *Walker) *editLeaders {
	if w.loosest == verdict.Conflict || w.wide.texts == nil || !w.Rulings.Wide.MayDrop() {
		return &editLeaders{Walker: w}
	}
	return &editLeaders{Walker: w, bySame: map[uint64]*content.Index{}, bySettled: map[uint64]*content.Index{}}
}

func (w *Walker) hasUnlistedMatches(slot int) bool {
	return w.variant[slot] != 0 || w.inCrowd(w.matched.Records[slot])
}

func (l *editLeaders) concerns(slot int) bool {
	return l.bySame != nil && l.hasUnlistedMatches(slot)
}

func (l *editLeaders) add(slot int) {
	if l.concerns(slot) {
		fileUnder(l.bySame, l.wide.withoutSame[slot], l.Walker, slot, l.cellHashes)
		fileUnder(l.bySettled, l.wide.withoutSettled[slot], l.Walker, slot, l.cellHashes)
	}
}

// fileUnder adds a leader, with some of its cells, to the index of a key.
func fileUnder[Key comparable](in map[Key]*content.Index, key Key, w *Walker, slot int, cells [][]content.CellHash) {
	if in[key] == nil {
		in[key] = new(content.Index)
	}
	in[key].Add(uint32(slot), w.isAgainst(slot), cellsIn(cells, slot))
}

func (l *editLeaders) visit(slot int) {
	if !l.concerns(slot) {
		return
	}
	if i := l.matched.Records[slot]; l.inCrowd(i) {
		l.set.Load(l.sets.Set(i))
	}
	cells := cellsIn(l.wide.binding, slot)
	for leader := range l.bySame[l.wide.withoutSame[slot]].Covering(cells) {
		l.compare(slot, int(leader))
	}
	// Whether the record is kept only matters if it would be dropped, here or in another round.
	if !l.links[slot].Decided && !l.PoolOnly {
		return
	}
	for leader := range l.bySettled[l.wide.withoutSettled[slot]].Covering(cells) {
		if l.wide.keptBy[slot] != 0 {
			return
		}
		l.compare(slot, int(leader))
	}
}

func (l *editLeaders) compare(slot, leader int) {
	l.offerVariant(slot, leader)
	if !l.inCrowd(l.matched.Records[slot]) || !l.inCrowd(l.matched.Records[leader]) {
		return
	}
	similarity, matches := l.set.Match(l.sets.Set(l.matched.Records[leader]), l.Threshold)
	if matches {
		l.followEdge(slot, leader, similarity)
	}
}
