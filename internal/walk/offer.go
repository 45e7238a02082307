package walk

import (
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
)

// A match is a record's verdict against a leader, by their slots.
type match struct {
	slot, leader     int
	verdict, ofTexts verdict.Verdict
	losesContent     bool
	judged           *judge.Result // nil unless the pair has had a careful look
	similarity       float64
}

// matchOf judges two records that reach the threshold and do not share their
// wording. It is judge.Pair for the many such pairs, from what examine has kept.
func (w *Walker) matchOf(worker, slot, leader int) match {
	m := match{slot: slot, leader: leader, ofTexts: verdict.Between(&w.traits[slot], &w.traits[leader])}
	m.verdict, m.losesContent = m.ofTexts, !w.covers(worker, leader, slot)
	if m.losesContent {
		m.verdict = verdict.Conflict
	}
	return m
}

// measured completes what matchOf has begun. Records of two wordings may still have
// the same text, which a decision on the content that parts them has to know.
func (w *Walker) measured(worker int, m match, similarity float64) match {
	m.similarity = similarity
	if similarity == 1 && m.losesContent && w.Rulings.Wide != nil {
		m.judged = new(w.judges[worker].Pair(w.recordIn(m.leader), w.recordIn(m.slot)))
	}
	return m
}

// judgeMatch gives two records a careful look.
func (w *Walker) judgeMatch(slot, leader int) match {
	pair := w.againstFirst[slot]
	if pair == nil || w.variant[slot] != w.matched.Records[leader]+1 {
		pair = new(w.judges[0].Pair(w.recordIn(leader), w.recordIn(slot)))
	}
	return match{slot, leader, pair.Verdict, pair.OfTexts, len(pair.Columns) > 0, pair, pair.Similarity}
}

// offer returns the link that a match makes. It is empty if the pair is settled,
// or too loose for the current walk.
func (w *Walker) offer(worker int, m match) Link {
	own := w.matched.Records[m.slot]
	l := Link{Leader: w.matched.Records[m.leader], Verdict: m.verdict, Similarity: m.similarity}
	l.IsLoose = m.judged != nil && m.judged.Loosely != ""
	// A decision on the very pair outranks all else, and has been followed before the walk.
	if m.verdict == verdict.None || w.Rulings.OnPair(own, l.Leader).Settles() {
		return Link{}
	}
	effect := w.effectOf(worker, m)
	if effect.Keeps {
		w.wide.keptBy[m.slot] = l.Leader + 1
	}
	// Two records that were restored must not then be dropped for each other.
	areRestored := l.Verdict >= w.Drop && w.Rulings.BothDifferFromAThird(own, l.Leader)
	switch {
	case effect.Parts, areRestored && l.Verdict == verdict.Same:
		return Link{}
	case w.loosest == verdict.Conflict:
		return l
	case areRestored, !effect.Drops && l.Verdict < w.loosest:
		return Link{}
	}
	l.Drops, l.Decided = true, effect.Drops
	return l
}

// take makes a match the link of its record, if that is the best offer so far.
func (w *Walker) take(m match) {
	offer := w.offer(0, m)
	if offer.Beats(w.links[m.slot]) {
		w.links[m.slot] = offer
	}
}

// followEdge leaves two records with one wording to visitWording.
func (w *Walker) followEdge(slot, leader int, similarity float64) {
	if !w.shareWording(slot, leader) {
		w.take(w.measured(0, w.matchOf(0, slot, leader), similarity))
	}
}
