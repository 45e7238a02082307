// Package review serves the page on which people settle a report's records.
//
// A Board arranges the report's rows twice: in groups, around the record that
// they match, and by the way in which they differ from it. It keeps no verdicts
// of its own. Every state is worked out from the decisions file, and changes
// only after that file has.
package review

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/ledger"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/verdict"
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
	columns *content.Columns // nil if the run had no content
	marker  *marker

	forms    map[string][]*form // several where a mark tells texts of one form apart
	changeOf map[difference.Core]*change
	members  []*member // each of these three is indexed by id
	groups   []*group
	changes  []*change

	ledger *ledger.Ledger
	seen   fs.FileInfo // the decisions file as last read or written; nil if there was none
	stale  bool        // a failure left its contents in doubt

	tally   [states]int // of members
	history []step
}

// text is a spelling; its form is what normalising leaves of it.
type text struct {
	raw     string
	content content.Cells
	form    *form
}

func (t *text) key() ledger.Text { return ledger.Text{Spelling: t.spelling(), Form: t.form.normal} }

func (t *text) spelling() ledger.Spelling { return ledger.Spelling{Raw: t.raw, Content: t.content} }

func (t *text) record() record.Record { return record.Record{Text: t.raw, Content: t.content} }

type form struct {
	normal string
	first  *text
	groups []*group // in which it stands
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
	id      int
	members []*member
}

// Open arranges a report's rows, and reads the decisions made so far.
func Open(ctx context.Context, file *companion.File, opts Options) (*Board, error) {
	reading, err := file.Reading()
	if err != nil {
		return nil, err
	}
	b := &Board{Options: opts, header: file.Header, reading: reading, columns: reading.Columns}
	b.marker = newMarker(b.reading)
	if err := b.findForms(ctx, b.gather(file.Rows)); err != nil {
		return nil, err
	}
	if err := b.findChanges(ctx); err != nil {
		return nil, err
	}
	return b, b.reread(ctx)
}

// gather makes the groups and their members, and returns the distinct texts.
func (b *Board) gather(rows []report.Entry) (texts []*text) {
	known := make(map[ledger.Spelling]*text, len(rows))
	intern := func(raw string, cells content.Cells) *text {
		spelling := ledger.Spelling{Raw: raw, Content: cells.Sorted()}
		t := known[spelling]
		if t == nil {
			t = &text{raw: raw, content: spelling.Content}
			known[spelling], texts = t, append(texts, t)
		}
		return t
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

func (b *Board) findForms(ctx context.Context, texts []*text) error {
	forms := make([]form, len(texts))
	err := ledger.Each(ctx, b.reading, b.Threads, len(texts), func(n *ledger.Normalizer, i int) {
		forms[i] = form{normal: n.Text(texts[i].record()).Form, first: texts[i]}
	})
	b.forms = make(map[string][]*form, len(texts))
	for i, t := range texts {
		alike := b.forms[forms[i].normal]
		at := slices.IndexFunc(alike, func(f *form) bool { return b.marker.normal.AreCopies(f.first.spelling(), t.spelling()) })
		if at >= 0 {
			t.form = alike[at]
		} else {
			t.form, b.forms[forms[i].normal] = &forms[i], append(alike, &forms[i])
		}
	}
	for _, g := range b.groups {
		for _, m := range g.members {
			if in := m.form.groups; len(in) == 0 || in[len(in)-1] != g {
				m.form.groups = append(m.form.groups, g)
			}
		}
	}
	return err
}

func (b *Board) findChanges(ctx context.Context) error {
	changed := slices.DeleteFunc(slices.Clone(b.members), func(m *member) bool {
		origin := m.group.origin
		if ledger.TextOf(m.form.normal) == ledger.TextOf(origin.form.normal) || m.rows[0].Verdict == verdict.None {
			return true
		}
		// A decision on a difference in the texts does not reach a pair whose content differs.
		return m.rows[0].Verdict == verdict.Conflict && !b.marker.normal.Judge.Covers(origin.keeperRecord(), m.record())
	})
	cores := make([]difference.Core, len(changed))
	err := ledger.Each(ctx, b.reading, b.Threads, len(changed), func(n *ledger.Normalizer, i int) {
		cores[i] = difference.CoreOf(n.Pair(changed[i].group.origin.raw, changed[i].raw))
	})
	b.changeOf = make(map[difference.Core]*change, len(changed))
	for i, m := range changed {
		if m.change = b.changeOf[cores[i]]; m.change == nil {
			m.change = &change{Core: cores[i], id: len(b.changes)}
			b.changeOf[cores[i]], b.changes = m.change, append(b.changes, m.change)
		}
		m.change.members = append(m.change.members, m)
	}
	return err
}
