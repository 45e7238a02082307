// Package review serves the page on which people settle a report's records.
//
// A Board arranges the report's rows twice: in groups, around the record that
// they match, and by the way in which they differ from it. It keeps no verdicts
// of its own. Every state is worked out from the decisions file, by the rules of
// package decision, and changes only after that file has.
package review

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/record"
)

// Options say what a Board shows besides the rows.
type Options struct {
	Report    string // its name, for the page's heading
	Decisions string // the file that is read and added to
	Threads   int
}

// Board is a report under review. It is not safe for concurrent use.
type Board struct {
	Options
	header  companion.Header
	reading *record.Source
	judge   *judge.Judge // takes any two records for a match, as those of a report are
	marker  *marker

	normalForms map[string]*normalForm
	changeOf    map[difference.Core]*change
	members     []*member // each of these three is indexed by id
	groups      []*group
	changes     []*change

	serial int         // of the latest decision
	seen   fs.FileInfo // the decisions file as last read or written; nil if there was none
	stale  bool        // a failure left its contents in doubt

	tally   [states]int // of members
	history []step
}

// group is a record that the run kept, and the records that match it.
type group struct {
	id      int
	pooled  bool      // the origin is a record of --against, which always stays
	origin  *member   // the record that the run kept
	keeper  *member   // the origin, unless a decision chose another
	members []*member // the held before the dropped, the closest first; the origin leads
}

// member is the records of a group that have one spelling.
type member struct {
	*text
	id     int
	rows   []*report.Entry // none for an origin
	group  *group
	change *change // from the origin, if the two match and have different forms

	state        state
	byDifference bool // the state comes from a decision on the change
}

// change is one way of differing, and the members that differ so from their origin.
type change struct {
	difference.Core
	id        int
	members   []*member
	judgement decision.Judgement // the latest
}

// Open arranges a report's rows, and reads the decisions made so far.
func Open(ctx context.Context, file *companion.File, opts Options) (*Board, error) {
	reading, err := file.Reading()
	if err != nil {
		return nil, err
	}
	b := &Board{Options: opts, header: file.Header, reading: reading}
	b.judge = judge.New(reading, judge.Policy{Conflicts: true})
	b.marker = newMarker()
	if err := b.findForms(ctx, b.gather(file.Rows)); err != nil {
		return nil, err
	}
	if err := b.findChanges(ctx); err != nil {
		return nil, err
	}
	return b, b.reread(ctx)
}

// gather makes the groups and their members, and returns the distinct texts, those of the pool first.
func (b *Board) gather(rows []report.Entry) (texts []*text) {
	known := make(map[record.Record]*text, len(rows))
	intern := func(raw string, cells content.Cells) *text {
		written := record.Record{Text: raw, Content: cells.Sorted()}
		t := known[written]
		if t == nil {
			t = &text{Record: written}
			known[written] = t
			texts = append(texts, t)
		}
		return t
	}
	for i := range rows {
		if rows[i].Against {
			intern(rows[i].MatchText, rows[i].MatchContent).InPool = true
		}
	}
	enrol := func(g *group, t *text) *member {
		m := &member{text: t, id: len(b.members), group: g}
		b.members, g.members = append(b.members, m), append(g.members, m)
		return m
	}
	groupOf, memberOf := map[*text]*group{}, make(map[[2]*text]*member, len(rows))
	for i := range rows {
		match, own := intern(rows[i].MatchText, rows[i].MatchContent), intern(rows[i].Text, rows[i].Content)
		g := groupOf[match]
		if g == nil {
			g = &group{id: len(b.groups)}
			g.origin, groupOf[match], b.groups = enrol(g, match), g, append(b.groups, g)
		}
		g.pooled = g.pooled || rows[i].Against
		m := memberOf[[2]*text{match, own}]
		if m == nil {
			m = enrol(g, own)
			memberOf[[2]*text{match, own}] = m
		}
		m.rows = append(m.rows, &rows[i])
	}
	for _, g := range b.groups {
		slices.SortStableFunc(g.members[1:], func(x, y *member) int {
			return cmp.Or(cmp.Compare(x.rank(), y.rank()), cmp.Compare(y.rows[0].Similarity, x.rows[0].Similarity))
		})
	}
	b.tally[open] = len(b.members)
	return texts
}

func (m *member) rank() int {
	switch {
	case m.isExactCopy():
		return 2
	case m.rows[0].Dropped:
		return 1
	}
	return 0
}

func (m *member) isExactCopy() bool { return m != m.group.origin && m.text == m.group.origin.text }

// recordID is the id of the member's first record.
func (m *member) recordID() string {
	if m == m.group.origin {
		return m.group.members[1].rows[0].MatchID
	}
	return m.rows[0].ID
}

func (b *Board) findChanges(ctx context.Context) error {
	changed := slices.DeleteFunc(slices.Clone(b.members), func(m *member) bool {
		origin := m.group.origin
		if m.normal == origin.normal || m.rows[0].Verdict == verdict.None {
			return true
		}
		// A decision on a difference in the texts does not reach a pair whose content differs.
		return m.rows[0].Verdict == verdict.Conflict && !b.judge.Covers(origin.Record, m.Record)
	})
	cores := make([]difference.Core, len(changed))
	err := b.each(ctx, len(changed), func(r *pairReader, i int) {
		cores[i] = difference.CoreOf(r.read(changed[i].group.origin.Text, changed[i].Text))
	})
	b.changeOf = make(map[difference.Core]*change, len(changed))
	for i, m := range changed {
		m.change = b.changeOf[cores[i]]
		if m.change == nil {
			m.change = &change{Core: cores[i], id: len(b.changes)}
			b.changeOf[cores[i]], b.changes = m.change, append(b.changes, m.change)
		}
		m.change.members = append(m.change.members, m)
	}
	return err
}
