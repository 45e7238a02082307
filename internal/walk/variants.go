package walk

import (
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
)

// variantLeaders finds what to hold a record against among its variants. It takes the
// earliest leader that will do, which keeps a family of anagrams linear even in a pool.
type variantLeaders struct {
	*Walker
	// These are nil in a walk that has no use for them. The first has the leaders by their content, for
	// the verdict Variant, and the second by no more than decisions have settled, for a conflict.
	agreeing, conflicting map[uint32]*content.Index
}

func newVariantLeaders(w *Walker) *variantLeaders {
	if w.loosest != verdict.Conflict || w.Rulings.Wide.OnKind(decision.Variant) == decision.Different {
		return &variantLeaders{Walker: w}
	}
	return &variantLeaders{w, map[uint32]*content.Index{}, map[uint32]*content.Index{}}
}

func (l *variantLeaders) add(slot int) {
	group := l.variant[slot]
	if l.agreeing == nil || group == 0 {
		return
	}
	fileUnder(l.agreeing, group, l.Walker, slot, l.cellHashes)
	fileUnder(l.conflicting, group, l.Walker, slot, l.wide.parting)
}

func (l *variantLeaders) visit(slot int) {
	group := l.variant[slot]
	if l.agreeing[group] == nil {
		return
	}
	best := &l.links[slot]
	for leader := range l.agreeing[group].Covering(cellsIn(l.cellHashes, slot)) {
		if !(Link{Leader: l.matched.Records[leader], Verdict: verdict.Variant, IsLoose: true}).Beats(*best) {
			break
		}
		l.offerVariant(slot, int(leader))
	}
	for leader := range l.conflicting[group].Covering(cellsIn(l.wide.parting, slot)) {
		if !(Link{Leader: l.matched.Records[leader], Verdict: verdict.Conflict, IsLoose: true}).Beats(*best) {
			break
		}
		l.offerVariant(slot, int(leader))
	}
}

// offerVariant leaves the pairs that reach the threshold or share their wording to the other searches.
func (w *Walker) offerVariant(slot, leader int) {
	if w.variant[slot] == 0 || w.variant[slot] != w.variant[leader] || w.shareWording(slot, leader) {
		return
	}
	if m := w.judgeMatch(slot, leader); m.judged.Loosely != "" {
		w.take(m)
	}
}
