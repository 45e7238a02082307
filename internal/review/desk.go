package review

import (
	"cmp"
	"slices"

	"github.com/neardup/neardup/internal/judge/verdict"
)

// A desk is a place, worked out: what a request or an action there is about.
type desk struct {
	place
	item *item // nil in a group, and in the sample
	// rows has the item's pairs that pass the filter. Each that was called different is
	// followed by its record's later matches, which are the followUps.
	rows      []*pair
	followUps map[*pair]bool
	cursor    *pair   // nil if there are no rows
	open      []*pair // of the rows, the follow-ups aside
	isPartial bool    // the filter hides some open pairs
}

func (b *Board) deskAt(at place) (*desk, error) {
	if at.Edition != b.edition {
		return nil, errChanged
	}
	members, it, err := b.membersOf(at.View, at.Item)
	if err != nil {
		return nil, err
	}
	if at.Pair >= len(b.pairs) {
		return nil, errBadRequest
	}
	d := &desk{place: at, item: it, followUps: map[*pair]bool{}}
	if at.View == inSample {
		d.rows = members
	} else {
		b.arrange(d, members)
	}
	cursor := slices.IndexFunc(d.rows, func(p *pair) bool { return p.id == at.Pair })
	if cursor < 0 {
		cursor = slices.IndexFunc(d.rows, func(p *pair) bool { return b.waits(d, p) })
	}
	if len(d.rows) > 0 {
		d.cursor = d.rows[max(cursor, 0)]
	}
	return d, nil
}

// waits reports whether a row is one that the person has come for.
func (b *Board) waits(d *desk, p *pair) bool {
	if d.View == inSample {
		return !b.OnPair(p.own, p.match).Settles()
	}
	return d.Filter.Status.admits(b.stateOf(p))
}

// arrange fills in the rows. Their order does not go by their state, so a decision moves none.
func (b *Board) arrange(d *desk, members []*pair) {
	passes := b.compile(d.Filter)
	var shown []*pair
	for _, p := range members {
		of, isPassed := b.stateOf(p), passes(p)
		if isPassed && of != past || p.id == d.Pair {
			shown = append(shown, p)
		}
		d.isPartial = d.isPartial || of == open && !isPassed
	}
	slices.SortFunc(shown, func(p, q *pair) int {
		by := d.Filter.Order
		return cmp.Or(d.tier(p)-d.tier(q), cmp.Compare(by.rank(p.likelihood), by.rank(q.likelihood)), p.id-q.id)
	})
	isShown := make(map[*pair]bool, len(shown))
	for _, p := range shown {
		isShown[p] = true
	}
	for _, p := range shown {
		d.rows = append(d.rows, p)
		if b.stateOf(p) == open {
			d.open = append(d.open, p)
		}
		if !b.OnPair(p.own, p.match).Keeps() {
			continue
		}
		for _, next := range b.pairsOf[p.own] {
			if !isShown[next] &&
				(next.id > p.id && b.stateOf(next) != past || b.stateOf(next) == open || next.id == d.Pair) {
				isShown[next], d.followUps[next] = true, true
				d.rows = append(d.rows, next)
			}
		}
	}
}

// tier puts the conflicts first where one key may drop them all, and the copies last.
func (d *desk) tier(p *pair) int {
	switch {
	case p.verdict == verdict.Conflict && d.item != nil:
		return 0
	case p.verdict == verdict.Same:
		return 2
	}
	return 1
}

// nextOpen returns where the cursor goes after a decision on a record: to that record's next
// match, or else to the next row that is open. It is nil if the item has none left.
func (b *Board) nextOpen(d *desk) *pair {
	isOpen := func(p *pair) bool {
		return d.View == inSample && b.waits(d, p) || d.View != inSample && b.stateOf(p) == open
	}
	at := slices.Index(d.rows, d.cursor)
	rest := slices.Concat(d.rows[at+1:], d.rows[:at+1])
	next := slices.IndexFunc(rest, func(p *pair) bool { return p.own == d.cursor.own && isOpen(p) })
	if next < 0 {
		next = slices.IndexFunc(rest, isOpen)
	}
	if next < 0 {
		return nil
	}
	return rest[next]
}
