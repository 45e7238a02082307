package review

import (
	"slices"

	"github.com/neardup/neardup/internal/decision"
)

// state is how a member stands to its group's keeper.
type state uint8

const (
	open      state = iota // waits for a person
	same                   // dropped by a decision
	different              // kept by a decision
	dropped                // by the run's own rules
	keeping                // is the keeper
	states
)

// MarshalText gives the state's name.
func (s state) MarshalText() ([]byte, error) {
	return []byte([...]string{"open", "same", "different", "dropped", "keeper"}[s]), nil
}

func stateAfter(j decision.Judgement) state {
	switch j {
	case decision.Same:
		return same
	case decision.Different:
		return different
	}
	return open
}

// settle works out a group's keeper and states from the standing decisions.
func (b *Board) settle(g *group) (changed int) {
	g.keeper = b.keeperOf(g)
	for _, m := range g.members {
		before := m.state
		if m.state, m.byDifference = b.stateOf(m); m.state != before {
			b.tally[before]--
			b.tally[m.state]++
			changed++
		}
	}
	return changed
}

// keeperOf returns the member that was last chosen over the origin, if any.
func (b *Board) keeperOf(g *group) *member {
	keeper, latest := g.origin, 0
	for _, m := range g.members[1:] {
		r := b.ledger.OnPair(g.origin.key(), m.key())
		// Several spellings of the chosen form may be members; the one named is preferred.
		named := r.Kept.Spelling == m.spelling()
		chosen := named || r.Kept.Form == m.form.normal && m.form.normal != g.origin.form.normal
		if chosen && (r.Serial > latest || r.Serial == latest && named) {
			keeper, latest = m, r.Serial
		}
	}
	return keeper
}

func (b *Board) stateOf(m *member) (_ state, byDifference bool) {
	keeper := m.group.keeper
	if m == keeper {
		return keeping, false
	}
	if m.text == keeper.text {
		return dropped, false
	}
	if s := stateAfter(b.ledger.OnPair(keeper.key(), m.key()).Judgement); s != open {
		return s, false
	}
	if m.form == keeper.form {
		return dropped, false
	}
	if !m.group.asReported() {
		return open, false
	}
	if m.change != nil {
		if s := b.stateOfChange(m.change); s != open {
			return s, true
		}
	}
	if row := m.rows[0]; row.Dropped && !row.Decided {
		return dropped, false
	}
	return open, false
}

func (b *Board) stateOfChange(c *change) state {
	return stateAfter(b.ledger.OnChange(c.Core).Judgement)
}

// asReported tells whether the rows' verdicts, which were given against the
// origin, hold against the keeper too.
func (g *group) asReported() bool { return g.keeper.form == g.origin.form }

// isFixed tells whether a member cannot be judged: an exact copy cannot be
// parted from its original, and a replaced origin's judgement is the very
// choice of the keeper.
func (m *member) isFixed() bool {
	g := m.group
	return m == g.keeper || m.text == g.origin.text || m.form == g.origin.form && !g.asReported()
}

// droppedElsewhere tells whether a decision in another group drops the member.
// If it is a keeper, "same" has no effect in its own group: nothing is dropped
// through a chain.
func (b *Board) droppedElsewhere(m *member) bool {
	return slices.ContainsFunc(m.form.groups, func(g *group) bool {
		return g != m.group && slices.ContainsFunc(g.members, func(twin *member) bool {
			return twin.state == same && twin.form == m.form && (twin.byDifference || b.ledger.JudgedAlike(twin.key(), m.key()))
		})
	})
}
