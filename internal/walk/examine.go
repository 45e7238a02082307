package walk

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// examine reads what the walks need to know of the records that have a match.
func (w *Walker) examine(ctx context.Context, named record.Bitset) error {
	examined, err := w.markMatches(ctx)
	if err != nil {
		return err
	}
	// A record that only a decision joins to another needs a link, but no closer look.
	marks := slices.Clone(examined)
	for _, ruling := range w.Rulings.All {
		if ruling.Judgement == decision.Same {
			marks.Add(ruling.Record)
		}
	}
	for i, word := range named {
		marks[i] |= word
	}
	w.matched = marks.Subset()
	count := len(w.matched.Records)
	w.links = memory.Make[Link](count)
	w.traits = memory.Make[verdict.Traits](count)
	w.wording, w.variant = w.firstsOf(w.SameWording), w.firstsOf(w.SameVariant)
	w.againstFirst = make([]*judge.Result, count)
	if w.sets.Columns != nil {
		w.cellHashes = make([][]content.CellHash, count)
		w.wordingCells = make([][]content.CellHash, count)
	}
	if w.dropsOnlyInOrder() {
		w.orders = make([]optionOrder, count)
	}
	w.makeWideFacts(count)
	return w.sets.InRanges(ctx, count, func(worker, from, to int) error {
		return w.examineSlots(worker, from, to, examined)
	})
}

// firstsOf gives each slot the first record of its group, plus one, or 0 if it is in none.
func (w *Walker) firstsOf(groups []join.Pair) []uint32 {
	firsts := make([]uint32, len(w.matched.Records))
	for _, pair := range groups {
		first, other := pair.Records()
		firsts[w.matched.Slot(first)] = first + 1
		firsts[w.matched.Slot(other)] = first + 1
	}
	return firsts
}

func (w *Walker) markMatches(ctx context.Context) (record.Bitset, error) {
	marks := record.NewBitset(w.sets.Len())
	copy(marks, w.Crowd)
	for _, pair := range w.SameVariant {
		first, other := pair.Records()
		marks.Add(first)
		marks.Add(other)
	}
	err := parallel.Each(ctx, w.sets.Threads(), len(w.Edges), func(_, piece int) error {
		for _, e := range w.Edges[piece] {
			marks.Add(e.A)
			marks.Add(e.B)
		}
		return nil
	})
	return marks, err
}

func (w *Walker) examineSlots(worker, from, to int, examined record.Bitset) error {
	var (
		examiner   verdict.Examiner
		texts      normalize.Text // holds many, to spare allocations
		cellHashes []content.CellHash
	)
	for slot := from; slot < to; slot++ {
		i := w.matched.Records[slot]
		if !examined.Has(i) {
			continue
		}
		if first := w.variant[slot] - 1; w.variant[slot] != 0 && first != i && int(i) >= w.sets.Pool {
			w.againstFirst[slot] = new(w.judges[worker].Pair(w.sets.Record(first), w.sets.Record(i)))
		}
		if w.orders != nil && w.wording[slot] != 0 {
			order := &w.orders[slot]
			order.hash, order.isFixed = w.judges[worker].OrderOf(w.sets.Record(i), w.sets.Against > 0)
		}
		if w.cellHashes != nil {
			start := len(cellHashes)
			cellHashes = w.judges[worker].AppendCellHashes(cellHashes, w.sets.Record(i).Content)
			w.cellHashes[slot] = cellHashes[start:]
			w.noteWordingCells(worker, slot)
			w.noteWideCells(worker, slot, w.sets.Record(i).Content)
		}
		if !w.Conflicts && w.wide.texts == nil {
			continue
		}
		text, err := w.sets.Reader(worker).NormalForm(int(i))
		if err != nil {
			return err
		}
		if w.Conflicts {
			w.traits[slot] = examiner.Traits(text)
		}
		if w.wide.texts != nil {
			if len(text) > cap(texts)-len(texts) {
				texts = make(normalize.Text, 0, max(len(text), 2048))
			}
			texts = append(texts, text...)
			w.noteWideText(slot, texts[len(texts)-len(text):])
		}
	}
	return nil
}

// cellsIn returns the hashes of a slot, from a list that is nil if no slot has any.
func cellsIn(bySlot [][]content.CellHash, slot int) []content.CellHash {
	if bySlot == nil {
		return nil
	}
	return bySlot[slot]
}

func (w *Walker) isAgainst(slot int) bool { return int(w.matched.Records[slot]) < w.sets.Against }

// covers reports whether a leader has all the content of the record in a slot.
func (w *Walker) covers(worker, leader, slot int) bool {
	if len(cellsIn(w.cellHashes, slot)) == 0 {
		return true
	}
	return content.MayCover(w.cellHashes[leader], w.isAgainst(leader), w.cellHashes[slot]) &&
		w.judges[worker].Covers(w.recordIn(leader), w.recordIn(slot))
}

func (w *Walker) recordIn(slot int) record.Record { return w.sets.Record(w.matched.Records[slot]) }
