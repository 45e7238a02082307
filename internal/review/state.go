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

// keeperOf returns the member that was last chosen over the origin, or else the origin.
func (o *outlook) keeperOf(g *group) *member {
	keeper, latest := g.origin, int32(-1)
	for _, m := range g.members[1:] {
		ruling := o.onPair(m.text, g.origin.text)
		// Several copies of the chosen text may be members. Their original is the one that stays.
		isLater := ruling.Decision > latest || ruling.Decision == latest && o.originalOf(m.text) == m.text
		if ruling.Chosen && isLater {
			keeper, latest = m, ruling.Decision
		}
	}
	return keeper
}

func (o *outlook) stateOf(m, keeper *member) (_ state, byDifference bool) {
	if m == keeper {
		return keeping, false
	}
	// The rows say how a member stands to the origin, which holds for the origin's copies too.
	asReported := keeper.form == m.group.origin.form
	onDifference := decision.Open
	if asReported && m.change != nil {
		onDifference = o.onChange(m.change)
	}
	judgement, byDifference := decision.InForce(o.onPair(keeper.text, m.text), onDifference)
	switch {
	case judgement != decision.Open:
		return stateAfter(judgement), byDifference
	case m.form == keeper.form, asReported && m.rows[0].Dropped && !m.rows[0].Decided:
		return dropped, false
	}
	return open, false
}

// isNews reports whether the outlook differs from what the board shows.
func (o *outlook) isNews() bool {
	for _, e := range o.pending {
		if e.change != nil && e.Judgement != e.change.judgement {
			return true
		}
	}
	return slices.ContainsFunc(o.groups, func(g *group) bool {
		keeper := o.keeperOf(g)
		return slices.ContainsFunc(g.members, func(m *member) bool {
			s, byDifference := o.stateOf(m, keeper)
			return s != m.state || byDifference != m.byDifference
		})
	})
}

// show makes an outlook the state of the board. It returns how many members that changed.
func (b *Board) show(o *outlook) (changed int) {
	for _, g := range o.groups {
		g.keeper = o.keeperOf(g)
		for _, m := range g.members {
			before := m.state
			m.original = o.originalOf(m.text)
			m.state, m.byDifference = o.stateOf(m, g.keeper)
			if m.state != before {
				b.tally[before]--
				b.tally[m.state]++
				changed++
			}
		}
	}
	return changed
}

// isFixed tells whether a member cannot be judged: an exact copy cannot be
// parted from its original, and a replaced origin's judgement is the very
// choice of the keeper.
func (m *member) isFixed() bool {
	g := m.group
	return m == g.keeper || m.text == g.origin.text || m.form == g.origin.form && g.keeper.form != g.origin.form
}

// droppedElsewhere tells whether a decision in another group drops the member.
// If it is a keeper, "same" has no effect in its own group: nothing is dropped
// through a chain.
func (m *member) droppedElsewhere() bool {
	isDroppedTwin := func(twin *member) bool {
		return twin.state == same && twin.form == m.form && (twin.byDifference || twin.original == m.original)
	}
	return slices.ContainsFunc(m.normal.groups, func(g *group) bool {
		return g != m.group && slices.ContainsFunc(g.members, isDroppedTwin)
	})
}
