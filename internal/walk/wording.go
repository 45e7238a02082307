package walk

import (
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/wording"
)

// This file is about the records whose folds are equal, or equal after the wording
// rules. They match however little they share, and each pair gets a careful look.

func (w *Walker) shareWording(a, b int) bool {
	return w.wording[a] != 0 && w.wording[a] == w.wording[b]
}

// sameWording is the leaders that have one wording, by slot.
type sameWording struct {
	byContent content.Index
	// forConflicts leaves out those for which isRepeat holds, and goes by the parting cells.
	forConflicts content.Index
	// byOrder is byContent for each order of the options. It is nil in a walk that has no use for it.
	byOrder map[uint64]*content.Index
}

// An optionOrder is what judge.OrderOf says of a record.
type optionOrder struct {
	hash    uint64
	isFixed bool
}

// dropsOnlyInOrder reports whether no record is dropped for options that must not move, and have. It then need
// not meet the leaders in other orders, which may be thousands.
func (w *Walker) dropsOnlyInOrder() bool {
	return w.Drop < verdict.Same && (w.Conflicts || w.Drop == verdict.Reworded) && !w.Rulings.Wide.MayDrop()
}

// isRepeat reports whether a new leader has the very text of an earlier one that no
// decision can rule out. A conflict with both is then held against the earlier. This
// keeps the work linear where a pool has one stem with thousands of pictures.
func (w *Walker) isRepeat(leader int, texts map[string]bool) bool {
	if w.cellHashes == nil {
		return false
	}
	i := w.matched.Records[leader]
	text := w.sets.Text(int(i))
	if w.wide.parting != nil {
		for name, value := range w.sets.Record(i).Content.All() {
			column, _ := w.sets.Columns.Named(name)
			if w.isParting(column, value) {
				text += string(content.Append(nil, name, []byte(value)))
			}
		}
	}
	if texts[text] {
		return true
	}
	texts[text] = len(w.Rulings.Of(i)) == 0
	return false
}

func (w *Walker) fileByWording(byWording map[uint32]*sameWording, leader int) {
	wording := w.wording[leader]
	if wording == 0 {
		return
	}
	leaders := byWording[wording]
	if leaders == nil {
		leaders = new(sameWording)
		byWording[wording] = leaders
	}
	leaders.byContent.Add(uint32(leader), w.isAgainst(leader), cellsIn(w.cellHashes, leader))
	if w.orders != nil && w.loosest != verdict.Conflict {
		if leaders.byOrder == nil {
			leaders.byOrder = map[uint64]*content.Index{}
		}
		fileUnder(leaders.byOrder, w.orders[leader].hash, w, leader, w.cellHashes)
	}
	if w.loosest == verdict.Conflict && w.cellHashes != nil && !w.isRepeat(leader, w.textsByWording) {
		leaders.forConflicts.Add(uint32(leader), w.isAgainst(leader), cellsIn(w.wide.parting, leader))
	}
}

// visitWording takes offers from the leaders with the same wording, which may be nil.
func (w *Walker) visitWording(slot int, leaders *sameWording) {
	if leaders == nil {
		return
	}
	visit := func(leaders *content.Index, cells [][]content.CellHash) {
		for leader := range leaders.Covering(cellsIn(cells, slot)) {
			w.take(w.judgeMatch(slot, int(leader)))
		}
	}
	if leaders.byOrder != nil && w.orders[slot].isFixed {
		visit(leaders.byOrder[w.orders[slot].hash], w.wordingCells)
		return
	}
	visit(&leaders.byContent, w.wordingCells)
	visit(&leaders.forConflicts, w.wide.parting)
}

// noteWordingCells keeps the hashes that a leader with the same wording must have. An answer that
// names options is not among them: with the options in another order, it has other letters.
func (w *Walker) noteWordingCells(worker, slot int) {
	if w.wording[slot] == 0 {
		return
	}
	own := w.recordIn(slot)
	mayHaveOptions := w.sets.Wording.HasOptions || wording.MayListOptions(own.Text)
	w.wordingCells[slot] = w.judges[worker].AppendCellHashesIn(nil, own.Content,
		func(c content.Column, value string) bool {
			return w.binds(c, value) && (!mayHaveOptions || !judge.NamesOptions(value))
		})
}

// holdAgainstSameText shows "same question, other answer" or "other capital" as just
// that, even where the first record with the question is itself held against a third.
func (w *Walker) holdAgainstSameText(slot int) {
	first, own := w.wording[slot]-1, w.matched.Records[slot]
	if w.wording[slot] == 0 || first == own || first == w.links[slot].Leader {
		return
	}
	if w.LinkOf(first).Drops || !w.mayLead(w.matched.Slot(first)) {
		return
	}
	m := w.judgeMatch(slot, w.matched.Slot(first))
	if !m.judged.OneText || m.verdict != verdict.Conflict {
		return
	}
	offer := w.offer(0, m)
	if offer.Exists() {
		w.links[slot] = offer
	}
}
