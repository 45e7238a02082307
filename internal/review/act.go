package review

import (
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/text/record"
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
	inverse []decision.Decision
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
		decisions = append(decisions, b.decide(g.keeper, m, a.Judgement))
	case a.Reach == openPairs:
		passes := b.compile(a.Filter)
		for _, other := range g.members {
			if other.state == open && (other == m || passes(other)) {
				decisions = append(decisions, b.decide(g.keeper, other, a.Judgement))
			}
		}
	case a.Reach == alike && m.change != nil:
		decisions = append(decisions, decision.Decision{
			A:            g.origin.Text,
			B:            m.Text,
			Judgement:    a.Judgement,
			ByDifference: true,
		})
	case a.Reach == newKeeper && m != g.keeper && !m.isExactCopy() && (!g.pooled || m == g.origin):
		decisions = b.handOver(m)
	}

	o, err := b.propose(decisions)
	if err != nil || !o.isNews() {
		return outcome{place: a.place}, err
	}
	back := step{a.place, inverse(o.pending)}
	result, err := b.save(a.place, o)
	if result.Saved {
		b.history = append(b.history, back)
	}
	return result, err
}

func (b *Board) undo(struct{}) (outcome, error) {
	if len(b.history) == 0 {
		return outcome{}, nil
	}
	last := b.history[len(b.history)-1]
	o, err := b.propose(last.inverse)
	if err != nil {
		return outcome{}, err
	}
	result, err := b.save(last.place, o)
	if result.Saved {
		b.history = b.history[:len(b.history)-1]
	}
	return result, err
}

func (b *Board) decide(keeper, m *member, j decision.Judgement) decision.Decision {
	pair := report.Entry{MatchText: keeper.Text, MatchContent: keeper.Content, Text: m.Text, Content: m.Content}
	return b.header.Decision(&pair, j)
}

// handOver makes chosen the keeper. Nothing is dropped through a chain, so what
// was said of the old keeper is said again of the new one.
func (b *Board) handOver(chosen *member) []decision.Decision {
	var takenBack, carried []decision.Decision
	old := chosen.group.keeper
	for _, m := range chosen.group.members {
		if m == chosen || m.isExactCopy() {
			continue
		}
		// A restored spelling would rejoin the old keeper, and be dropped with it.
		staysApart := m.state == different && m.form == old.form && m.form != chosen.form
		// Choosing among spellings revives what was once said of each, so that goes too.
		judged := (m.state == same || m.state == different) && !m.byDifference || m.form == chosen.form
		if judged && !staysApart && m != old {
			takenBack = append(takenBack, b.decide(old, m, decision.Open))
		}
		switch {
		case m.state == different && m.original != chosen.original:
			carried = append(carried, b.decide(chosen, m, decision.Different))
		case m.state != open || m.form == chosen.form:
			carried = append(carried, b.decide(chosen, m, decision.Same))
		}
	}
	return append(takenBack, carried...)
}

// inverse returns what puts things back after decisions that are yet to be made: it
// takes each back, and then repeats the last word on every pair of the same normal forms.
func inverse(pending []*entry) []decision.Decision {
	var takenBack []decision.Decision
	var earlier []*entry
	met := map[[2]*normalForm]bool{}
	for _, e := range pending {
		d := e.Decision
		d.Judgement, d.Keep = decision.Open, ""
		if e.change != nil {
			d.Judgement = e.change.judgement
		} else if !met[e.forms] {
			met[e.forms] = true
			earlier = append(earlier, lastWords(e.forms)...)
		}
		takenBack = append(takenBack, d)
	}
	slices.SortFunc(earlier, bySerial)
	earlier = slices.Compact(earlier)
	repeated := map[[2]record.Record]bool{}
	for _, e := range earlier {
		repeated[e.Pair()] = true
	}
	takenBack = slices.DeleteFunc(takenBack, func(d decision.Decision) bool { return repeated[d.Pair()] })
	return append(takenBack, decisionsOf(earlier)...)
}

// lastWords returns the latest decision on each pair of records that have these normal forms.
func lastWords(forms [2]*normalForm) (last []*entry) {
	if len(forms[1].entries) < len(forms[0].entries) {
		forms[0], forms[1] = forms[1], forms[0]
	}
	met := map[[2]record.Record]bool{}
	for _, e := range slices.Backward(forms[0].entries) {
		isOnThem := e.forms == forms || e.forms == [2]*normalForm{forms[1], forms[0]}
		if isOnThem && !met[e.Pair()] {
			met[e.Pair()] = true
			last = append(last, e)
		}
	}
	return last
}
