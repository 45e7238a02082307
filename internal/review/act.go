package review

import (
	"cmp"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/ledger"
	"github.com/neardup/neardup/internal/report"
)

// reach says what an action is about.
type reach string

const (
	onePair   reach = "pair"       // the member and its keeper
	openPairs reach = "rest"       // its group's open members that pass the filter
	alike     reach = "difference" // every pair that differs as the member does
	newKeeper reach = "keeper"     // the member, which is to be the one that stays
)

type action struct {
	place
	Filter    filter             `json:"filter"`
	Reach     reach              `json:"reach"`
	Judgement decision.Judgement `json:"judgement"`
}

// outcome tells the page what an action or its undoing came to.
type outcome struct {
	place
	Saved   bool `json:"saved"`   // false if there was nothing to change
	Changed int  `json:"changed"` // members whose state is another now
}

// step is what it takes to undo an action.
type step struct {
	place   place
	inverse []ledger.Ruling
}

func (b *Board) act(a action) (outcome, error) {
	m, err := b.memberAt(a.place)
	if err != nil {
		return outcome{}, err
	}
	if d := (decision.Decision{Judgement: a.Judgement}); !d.Valid() {
		return outcome{}, errBadRequest
	}
	var decisions []decision.Decision
	switch g := m.group; {
	case a.Reach == onePair && !m.isFixed():
		if a.Judgement == decision.Open && m.form == g.keeper.form && g.keeper != g.origin {
			a.Judgement = decision.Same // or an earlier spelling would outrank the chosen one
		}
		decisions = append(decisions, b.judge(g.keeper, m, a.Judgement))
	case a.Reach == openPairs:
		passes := b.compile(a.Filter)
		for _, other := range g.members {
			if other.state == open && (other == m || passes(other)) {
				decisions = append(decisions, b.judge(g.keeper, other, a.Judgement))
			}
		}
	case a.Reach == alike && m.change != nil:
		decisions = append(decisions, decision.Decision{A: g.origin.raw, B: m.raw, Judgement: a.Judgement, ByDifference: true})
	case a.Reach == newKeeper && m != g.keeper && !m.isExactCopy() && (!g.pooled || m == g.origin):
		decisions = b.handOver(m)
	}

	rulings := b.news(decisions)
	inverse := b.inverse(rulings)
	result, err := b.apply(a.place, rulings)
	if result.Saved {
		b.history = append(b.history, step{a.place, inverse})
	}
	return result, err
}

func (b *Board) undo(struct{}) (outcome, error) {
	if len(b.history) == 0 {
		return outcome{}, nil
	}
	last := b.history[len(b.history)-1]
	result, err := b.apply(last.place, last.inverse)
	if result.Saved {
		b.history = b.history[:len(b.history)-1]
	}
	return result, err
}

func (b *Board) apply(at place, rulings []ledger.Ruling) (outcome, error) {
	if len(rulings) == 0 {
		return outcome{place: at}, nil
	}
	changed, err := b.record(rulings)
	return outcome{at, err == nil, changed}, err
}

func (b *Board) judge(keeper, m *member, j decision.Judgement) decision.Decision {
	return b.header.Decision(&report.Entry{MatchText: keeper.raw, MatchContent: keeper.content, Text: m.raw, Content: m.content}, j)
}

// handOver makes heir the keeper. Nothing is dropped through a chain, so what
// was said of the old keeper is said again of the new one.
func (b *Board) handOver(heir *member) []decision.Decision {
	var takenBack, carried []decision.Decision
	old := heir.group.keeper
	for _, m := range heir.group.members {
		if m == heir || m.isExactCopy() {
			continue
		}
		// A restored spelling would rejoin the old keeper, and be dropped with it.
		staysApart := m.state == different && m.form == old.form && m.form != heir.form
		// Choosing among spellings revives what was once said of each, so that goes too.
		judged := (m.state == same || m.state == different) && !m.byDifference || m.form == heir.form
		if judged && !staysApart && m != old {
			takenBack = append(takenBack, b.judge(old, m, decision.Open))
		}
		switch {
		case m.state == different && !b.ledger.JudgedAlike(m.key(), heir.key()):
			carried = append(carried, b.judge(heir, m, decision.Different))
		case m.state != open || m.form == heir.form:
			carried = append(carried, b.judge(heir, m, decision.Same))
		}
	}
	return append(takenBack, carried...)
}

// news returns the rulings that the decisions make, or none if they change nothing.
func (b *Board) news(decisions []decision.Decision) (rulings []ledger.Ruling) {
	isNews := false
	for _, d := range decisions {
		r := b.marker.normal.Rule(d)
		before := b.ledger.Before(r)
		isNews = isNews || r.Judgement != cmp.Or(before.Judgement, decision.Open) || r.Kept != before.Kept
		rulings = append(rulings, r)
	}
	if !isNews {
		return nil
	}
	return rulings
}

// inverse returns what puts things back after rulings that are yet to be made:
// the last word on each spelling of their subjects, again and in the same order,
// after Open for the spellings that had none.
func (b *Board) inverse(rulings []ledger.Ruling) (inverse []ledger.Ruling) {
	type spelled struct {
		ledger.Subject
		a, b ledger.Spelling
	}
	seen := map[spelled]bool{}
	add := func(r ledger.Ruling) {
		key := spelled{Subject: r.Subject}
		if !r.ByDifference {
			key.a, key.b = r.Texts[0].Spelling, r.Texts[1].Spelling
		}
		if !seen[key] {
			seen[key], inverse = true, append(inverse, r)
		}
	}
	for _, r := range rulings {
		for _, earlier := range slices.Backward(b.ledger.History(r.Subject)) {
			add(earlier)
		}
		r.Judgement, r.Keep, r.Kept = decision.Open, "", ledger.Text{}
		add(r)
	}
	slices.SortStableFunc(inverse, func(x, y ledger.Ruling) int { return cmp.Compare(x.Serial, y.Serial) })
	return inverse
}
