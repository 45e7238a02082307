package review

import (
	"cmp"
	"context"
	"slices"
)

// A view is a way of listing the pairs.
type view string

const (
	byDifference view = "differences"
	byGroup      view = "groups" // whose items are the records that others match
	byKind       view = "kinds"
	inSample     view = "sample" // which has one item
)

// A place is where the page's cursor is.
type place struct {
	Edition string `json:"edition"` // of the board whose numbers these are
	View    view   `json:"view"`
	Item    int    `json:"item"`
	Pair    int    `json:"pair"` // -1 for the first that the filter admits
	Filter  filter `json:"filter"`
}

// membersOf returns the pairs of an item, and the item unless it is a group or the sample.
func (b *Board) membersOf(v view, id int) ([]*pair, *item, error) {
	switch {
	case v == inSample && b.sample != nil && id == b.sample.number:
		return b.sample.drawn, nil, nil
	case v == inSample:
		return nil, nil, errChanged
	case id < 0, v == byGroup && id >= len(b.groups), v != byGroup && id >= len(b.items):
		return nil, nil, errBadRequest
	case v == byGroup:
		return b.groups[id], nil, nil
	}
	it := b.items[id]
	return slices.DeleteFunc(slices.Clone(it.pairs), func(p *pair) bool { return !b.settles(it, p) }), it, nil
}

type query struct {
	View   view   `json:"view"`
	Filter filter `json:"filter"`
}

type listing struct {
	Edition string `json:"edition"`
	Items   []int  `json:"items"`
}

// A listEntry sums up the pairs of an item that pass the filter.
type listEntry struct {
	item, records int
	likelihoods   float64
}

func (b *Board) list(ctx context.Context, q query) (listing, error) {
	if err := b.learn(ctx); err != nil {
		return listing{}, err
	}
	entries := b.entries(q)
	slices.SortFunc(entries, func(x, y listEntry) int {
		by := q.Filter.Order
		if by != likeliestFirst && by != leastLikelyFirst && x.records != y.records {
			return y.records - x.records
		}
		xRank, yRank := by.rank(x.likelihoods/float64(x.records)), by.rank(y.likelihoods/float64(y.records))
		return cmp.Or(cmp.Compare(xRank, yRank), x.item-y.item)
	})
	l := listing{b.edition, make([]int, len(entries))}
	for i, e := range entries {
		l.Items[i] = e.item
	}
	return l, nil
}

func (b *Board) entries(q query) []listEntry {
	passes := b.compile(q.Filter)
	isListed := func(p *pair) bool { return q.Filter.Status.admits(b.stateOf(p)) && passes(p) }
	entries := make([]listEntry, max(len(b.items), len(b.groups)))
	add := func(item int, p *pair) {
		e, records := &entries[item], b.count(p.own)
		e.item, e.records, e.likelihoods = item, e.records+records, e.likelihoods+p.likelihood*float64(records)
	}
	switch q.View {
	case inSample:
		if b.sample == nil {
			return nil
		}
		return []listEntry{{item: b.sample.number, records: 1}}
	case byKind:
		for _, it := range b.ofKind {
			for _, p := range it.pairs {
				if isListed(p) {
					add(it.id, p)
				}
			}
		}
	case byGroup, byDifference:
		for _, p := range b.pairs {
			if q.View == byGroup && isListed(p) {
				add(int(p.match), p)
			} else if q.View == byDifference && p.whole.placed != nil && isListed(p) {
				add(b.deciding(p, q.Filter.Anywhere).id, p)
			}
		}
	}
	return slices.DeleteFunc(entries, func(e listEntry) bool { return e.records == 0 })
}
