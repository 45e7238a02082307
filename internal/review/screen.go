package review

import (
	"slices"

	"github.com/neardup/neardup/internal/judge/verdict"
)

// A page of pairs holds fewer where the texts are long, and slow to compare.
const (
	pairsPerPage     = 20
	documentsPerPage = 4
	longestLabel     = 120 // characters
)

type screenRequest struct {
	place
	Filter filter `json:"filter"`
	Cards  []int  `json:"cards"` // a member of each item that the list shows
	Whole  bool   `json:"whole"` // shorten nothing in the pair under the cursor
}

// screen is all that the page shows around the cursor.
type screen struct {
	Progress progress `json:"progress"`
	Cards    []card   `json:"cards"`
	Card     card     `json:"card"`  // of the cursor's item
	Order    []int    `json:"order"` // its members that pass the filter
	Open     []int    `json:"open"`  // those of them that wait
	PageSize int      `json:"pageSize"`
	Pairs    []pair   `json:"pairs"` // the page of Order that has the cursor

	Conflicts   int  `json:"conflicts"`   // among all the item's members
	LosesKeeper bool `json:"losesKeeper"` // of a group
}

type progress struct {
	Left      int `json:"left"`
	Same      int `json:"same"`
	Different int `json:"different"`
	Undoable  int `json:"undoable"`
}

func (b *Board) progress(struct{}) (progress, error) {
	return progress{b.tally[open], b.tally[same], b.tally[different], len(b.history)}, nil
}

// card sums up a group or a difference.
type card struct {
	Item    int `json:"item"`
	Member  int `json:"member"`
	Records int `json:"records"` // a group's keeper aside
	Left    int `json:"left"`

	Keeper     *keeperLabel     `json:"keeper,omitzero"`
	Difference *differenceLabel `json:"difference,omitzero"`
}

type keeperLabel struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

type differenceLabel struct {
	Lesser  string `json:"lesser"`
	Greater string `json:"greater"`
	Opening bool   `json:"opening"`
	Ending  bool   `json:"ending"`
	State   state  `json:"state"`
}

// pair is a member beside the record that it is judged against.
type pair struct {
	Member       int    `json:"member"`
	ID           string `json:"id"`
	KeeperID     string `json:"keeperId"`
	Records      int    `json:"records"`
	State        state  `json:"state"`
	ByDifference bool   `json:"byDifference"`
	Fixed        bool   `json:"fixed"`
	ExactCopy    bool   `json:"exactCopy"`
	Pooled       bool   `json:"pooled"` // the keeper is a record of --against, and cannot be replaced

	// These are left out where the report is silent: under a keeper of the user's choice.
	Verdict    string  `json:"verdict,omitzero"`
	Similarity float64 `json:"similarity"`
	Reason     string  `json:"reason,omitzero"`

	marks
	Fields []field `json:"fields"`
}

func (b *Board) screen(r screenRequest) (s screen, err error) {
	cursor, err := b.memberAt(r.place)
	if err != nil {
		return s, err
	}
	s.Progress, _ = b.progress(struct{}{})
	s.Cards, err = b.cards(r.View, r.Cards)
	if err != nil {
		return s, err
	}
	s.Card, s.LosesKeeper = b.card(r.View, cursor), r.View == byGroup && cursor.group.keeper.droppedElsewhere()

	passes := b.compile(r.Filter)
	_, members := r.View.item(cursor)
	for _, m := range members {
		if m != m.group.origin && m.rows[0].Verdict == verdict.Conflict {
			s.Conflicts++
		}
		if m == cursor || passes(m) && (m.state != keeping || r.View != byGroup) {
			s.Order = append(s.Order, m.id)
			if m.state == open {
				s.Open = append(s.Open, m.id)
			}
		}
	}
	s.PageSize = pairsPerPage
	if b.header.Preset == "document" {
		s.PageSize = documentsPerPage
	}
	from := slices.Index(s.Order, cursor.id) / s.PageSize * s.PageSize
	for _, id := range s.Order[from:min(from+s.PageSize, len(s.Order))] {
		s.Pairs = append(s.Pairs, b.pair(r.View, b.members[id], r.Whole && id == cursor.id))
	}
	return s, nil
}

func (b *Board) cards(v view, members []int) (cards []card, err error) {
	for _, id := range members {
		m, err := b.memberAt(place{v, id})
		if err != nil {
			return nil, err
		}
		cards = append(cards, b.card(v, m))
	}
	return cards, nil
}

func (b *Board) card(v view, entry *member) card {
	item, members := v.item(entry)
	c := card{Item: item, Member: entry.id}
	for _, m := range members {
		c.Records += len(m.rows)
		if m.state == open {
			c.Left++
		}
	}
	if v == byGroup {
		c.Keeper = &keeperLabel{entry.group.keeper.recordID(), label(entry.group.keeper.Text)}
	} else {
		d := entry.change
		c.Difference = &differenceLabel{label(d.Lesser), label(d.Greater), d.Opening, d.Ending, stateAfter(d.judgement)}
	}
	return c
}

func label(text string) string {
	length := 0
	for i := range text {
		length++
		if length > longestLabel {
			return text[:i] + "…"
		}
	}
	return text
}

func (b *Board) pair(v view, m *member, whole bool) pair {
	g := m.group
	against := g.keeper
	if v != byGroup || m == g.keeper {
		against = g.origin
	}
	p := pair{
		Member: m.id, ID: m.recordID(), KeeperID: against.recordID(), Records: m.records(),
		State: m.state, ByDifference: m.byDifference, Fixed: m.isFixed(), ExactCopy: m.isExactCopy(),
		Pooled: g.pooled && m != g.origin,
		marks:  b.marker.mark(against.Text, m.Text, whole),
	}
	p.Fields = b.fields(against.Record, m.Record, b.judge.LostColumns(against.Record, m.Record), whole)
	described := m
	if m.form == g.origin.form && against != g.origin {
		described = against
	} else if against.form != g.origin.form {
		return p
	}
	if len(described.rows) > 0 {
		row := described.rows[0]
		p.Verdict, p.Similarity = row.Verdict.String(), row.Similarity
		if row.Verdict == verdict.Conflict {
			p.Reason = b.judge.Pair(against.Record, m.Record).TextConflict
		}
	}
	return p
}
