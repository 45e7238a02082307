package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/report"
)

// view is a way of listing the members.
type view string

const (
	byDifference view = "differences"
	byGroup      view = "groups"
)

// place is where the page's cursor is. The member tells the group or difference.
type place struct {
	View   view `json:"view"`
	Member int  `json:"member"`
}

func (b *Board) memberAt(p place) (*member, error) {
	if p.Member < 0 || p.Member >= len(b.members) || p.View != byGroup && b.members[p.Member].change == nil {
		return nil, errBadRequest
	}
	return b.members[p.Member], nil
}

// item returns the id and the members of the group or difference that m is in.
func (v view) item(m *member) (id int, members []*member) {
	if v == byGroup {
		return m.group.id, m.group.members
	}
	return m.change.id, m.change.members
}

// filter's zero value lets everything pass.
type filter struct {
	Status  status `json:"status"`
	Verdict string `json:"verdict"`
	Bin     *int   `json:"bin"` // of the histogram
	Search  string `json:"search"`
}

type status string

func (s status) admits(m *member) bool {
	switch s {
	case "open":
		return m.state == open
	case "settled":
		return m.state == same || m.state == different
	case "dropped":
		return m.state == same || m.state == dropped
	}
	return m.state != keeping
}

// compile returns the test for all of a filter but its status. That is left
// out so that a row stays in sight once it is settled.
func (b *Board) compile(f filter) func(*member) bool {
	typed := strings.TrimSpace(f.Search)
	normal := newPairReader(b.reading.Normalize).normalForm(typed)
	holds := func(t *text) bool {
		return normal != "" && strings.Contains(t.normal.text, normal) ||
			strings.Contains(t.Text, typed) || strings.Contains(string(t.Content), typed)
	}
	found := func(m *member) bool {
		return typed == "" || holds(m.text) || !m.isExactCopy() && holds(m.group.origin.text) ||
			slices.ContainsFunc(m.rows, func(r *report.Entry) bool { return r.ID == typed || r.MatchID == typed })
	}
	return func(m *member) bool {
		if m == m.group.origin {
			m = m.group.keeper // whose row describes the pair
		}
		return m != m.group.origin &&
			(f.Verdict == "" || m.rows[0].Verdict.String() == f.Verdict) &&
			(f.Bin == nil || binOf(m.rows[0]) == *f.Bin) &&
			found(m)
	}
}

type query struct {
	View   view   `json:"view"`
	Filter filter `json:"filter"`
}

// listing has an entry for each group or difference, those with the most records first.
type listing struct {
	Items   []int `json:"items"`   // ids
	Members []int `json:"members"` // where the cursor enters each
}

func (b *Board) list(q query) (listing, error) {
	type entry struct{ item, member, records int }
	var entries []entry
	passes := b.compile(q.Filter)
	consider := func(item int, members []*member) {
		e := entry{item: item}
		for _, m := range members {
			if q.Filter.Status.admits(m) && passes(m) {
				if e.records == 0 {
					e.member = m.id
				}
				e.records += m.records()
			}
		}
		if e.records > 0 {
			entries = append(entries, e)
		}
	}
	if q.View == byGroup {
		for _, g := range b.groups {
			consider(g.id, g.members)
		}
	} else {
		for _, c := range b.changes {
			consider(c.id, c.members)
		}
	}
	slices.SortFunc(entries, func(x, y entry) int { return cmp.Or(y.records-x.records, x.item-y.item) })
	l := listing{make([]int, len(entries)), make([]int, len(entries))}
	for i, e := range entries {
		l.Items[i], l.Members[i] = e.item, e.member
	}
	return l, nil
}

func (m *member) records() int { return max(1, len(m.rows)) }
