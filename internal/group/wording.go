package group

import (
	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/verdict"
)

// This file is about the records whose folds are equal, or equal after the wording
// rules. They match however little they share, and each pair gets a careful look.

func (w *Walker) shareWording(a, b int) bool {
	return w.wording[a] != 0 && w.wording[a] == w.wording[b]
}

func (w *Walker) fileByWording(byWording map[uint32]*content.Index, leader int) {
	wording := w.wording[leader]
	if wording == 0 {
		return
	}
	if byWording[wording] == nil {
		byWording[wording] = new(content.Index)
	}
	byWording[wording].Add(uint32(leader), w.isAgainst(leader), w.tokensOf(leader))
}

// visitWording takes offers from the leaders with the same wording, which may be nil.
func (w *Walker) visitWording(slot int, leaders *content.Index) {
	if leaders == nil {
		return
	}
	var needed []content.Token
	if w.loosest > verdict.Conflict {
		needed = w.tokensOf(slot)
	}
	for leader := range leaders.Covering(needed) {
		pair := w.judges[0].Pair(w.recordIn(int(leader)), w.recordIn(slot))
		w.take(match{slot, int(leader), pair.Verdict, len(pair.Columns) > 0, pair.Similarity})
	}
}

// holdAgainstSameText shows "same question, other answer" or "other capital" as just
// that, even where the first record with the question is itself held against a third.
func (w *Walker) holdAgainstSameText(slot int) {
	first, own := w.wording[slot]-1, w.matched.Records[slot]
	if w.wording[slot] == 0 || first == own || first == w.links[slot].Leader {
		return
	}
	if w.LinkOf(first).Drops || w.Rulings.OnPair(own, first).Settles() {
		return
	}
	pair := w.judges[0].Pair(w.sets.Record(first), w.sets.Record(own))
	if pair.OneText && pair.Verdict == verdict.Conflict {
		w.links[slot] = Link{Leader: first, Verdict: pair.Verdict, Similarity: pair.Similarity}
	}
}
