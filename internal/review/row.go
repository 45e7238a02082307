package review

import (
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/forecast"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// A row is a pair as the page shows it.
type row struct {
	Pair    int   `json:"pair"`
	Group   int   `json:"group"`
	Own     side  `json:"own"`
	Match   side  `json:"match"`
	Records int   `json:"records"` // that are alike byte for byte
	State   state `json:"state"`

	Verdict    verdict.Verdict `json:"verdict"`
	Similarity float64         `json:"similarity"`
	Likelihood float64         `json:"likelihood"`
	Reason     string          `json:"reason,omitzero"`
	Fields     []field         `json:"fields"`

	IsWide      bool `json:"isWide"`      // the state comes from a decision on a difference or a kind
	IsSpared    bool `json:"isSpared"`    // such a decision would drop the record, had a person not kept it
	IsExactCopy bool `json:"isExactCopy"` // of some earlier record, from which nothing can part it
	IsFollowUp  bool `json:"isFollowUp"`
}

// A side is one record, and what the next run does with it.
type side struct {
	ID     string `json:"id"`
	InPool bool   `json:"inPool"`
	IsNew  bool   `json:"isNew"`
	Action string `json:"action"`       // as in a report, or report.Kept
	For    string `json:"for,omitzero"` // the id of its match, if it has one
}

// A field is one column of a pair.
type field struct {
	Name      string `json:"name"`
	IsContent bool   `json:"isContent"`
	Lost      bool   `json:"lost"` // the match lacks what the record has here
	marks
}

func (b *Board) row(p *pair, whole bool) row {
	r := row{
		Pair: p.id, Group: int(p.match), Records: b.count(p.own), State: b.stateOf(p),
		Own: b.side(p.own, b.Fate(p.own)), Match: b.side(p.match, b.Fate(p.match)),
		Verdict: p.verdict, Similarity: p.similarity, Likelihood: p.likelihood, Reason: p.reason,
		Fields:      b.fields(b.Records[p.match].Record, b.Records[p.own].Record, p.ways.Columns, whole),
		IsExactCopy: b.isExactCopy(p.own),
	}
	r.IsWide = (r.State == same || r.State == different) && !b.OnPair(p.own, p.match).Settles()
	r.IsSpared = r.State == open && b.effectOn(p).Drops
	return r
}

func (b *Board) side(i uint32, fate forecast.Fate) side {
	s := side{ID: b.idOf(i), InPool: b.Records[i].InPool, Action: report.Kept}
	s.IsNew = !fate.Exists() && b.OnPair(i, i).Settles()
	if fate.Exists() {
		s.Action, s.For = report.Action(fate.Drops), b.idOf(fate.Leader)
	}
	return s
}

func (b *Board) isExactCopy(i uint32) bool {
	own, original := &b.Records[i], &b.Records[b.Fate(i).Original]
	return own.IsRepeat || own != original && own.Text == original.Text && own.Content == original.Content
}

// fields shows the columns of the texts, and then the content that either record has.
func (b *Board) fields(match, own record.Record, lost []string, whole bool) []field {
	fields := b.textFields(match.Text, own.Text, whole)
	var ofMatch, ofOwn content.Values
	ofMatch.Read(b.Reading.Columns, match.Content)
	ofOwn.Read(b.Reading.Columns, own.Content)
	for _, name := range b.header.Agree {
		column, _ := b.Reading.Columns.Named(name)
		kept, value := ofMatch.In(column), ofOwn.In(column)
		if kept != "" || value != "" {
			fields = append(fields, field{name, true, slices.Contains(lost, name), b.marker.mark(kept, value, whole)})
		}
	}
	return fields
}

func (b *Board) textFields(match, own string, whole bool) (fields []field) {
	const mostColumns = 60 // a longer chat is shown as one text
	separator := string(normalize.ColumnSeparator)
	kept, values := strings.Split(match, separator), strings.Split(own, separator)
	columns := max(len(kept), len(values))
	if columns > mostColumns {
		kept, values, columns = []string{match}, []string{own}, 1
	}
	kept = append(kept, make([]string, columns-len(kept))...)
	values = append(values, make([]string, columns-len(values))...)
	for k := range columns {
		fields = append(fields, field{Name: b.textColumn(k, columns), marks: b.marker.mark(kept[k], values[k], whole)})
	}
	return fields
}

// textColumn names column k of a text that has so many. The last name may be that of a list, such as the options.
func (b *Board) textColumn(k, columns int) string {
	names := b.header.Text
	last := len(names) - 1
	switch {
	case k < last, k == last && columns == len(names):
		return names[k]
	case last >= 0:
		return strings.TrimSpace(names[last] + " " + strconv.Itoa(k-last+1))
	case columns > 1:
		return strconv.Itoa(k + 1)
	}
	return ""
}
