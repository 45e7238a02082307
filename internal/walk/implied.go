package walk

import (
	"cmp"
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// findImplied lists the matches within the crowd that a decision on their
// difference calls the same. The search among leaders cannot find these while it
// seeks closer verdicts, but each is one edit away from its partner.
func (w *Walker) findImplied(ctx context.Context) error {
	if w.texts == nil || w.Crowd == nil {
		return nil
	}
	members, byText := w.Crowd.Subset().Records, map[uint64][]uint32{}
	for _, i := range members {
		hash := xxhash.Sum64(w.texts[w.matched.Slot(i)].Bytes())
		byText[hash] = append(byText[hash], i)
	}
	found := make([][]record.Edge, w.sets.Threads())
	err := w.sets.InRanges(ctx, len(members), func(worker, from, to int) error {
		set := &w.sets.Reader(worker).Set
		for _, i := range members[from:to] {
			w.Rulings.EachEdited(w.texts[w.matched.Slot(i)], func(edited normalize.Text) {
				for _, other := range byText[xxhash.Sum64(edited.Bytes())] {
					set.Load(w.sets.Set(i))
					similarity, ok := set.Match(w.sets.Set(other), w.Threshold)
					a, b := min(i, other), max(i, other)
					if ok && a != b && int(b) >= w.sets.Pool {
						found[worker] = append(found[worker], record.Edge{A: a, B: b, Similarity: similarity})
					}
				}
			})
		}
		return nil
	})
	w.implied = slices.Concat(found...)
	slices.SortFunc(w.implied, func(a, b record.Edge) int { return cmp.Compare(a.A, b.A) })
	return err
}
