package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/record"
)

// A filledRow is a judgement from the sheet on a row of the companion.
type filledRow struct {
	row       int
	judgement decision.Judgement
	record    int  // in the table
	unchecked bool // a text cell was empty, so the ids had to be trusted
}

// A matcher finds the companion's row for an entry. Ids name the row. Since a
// later run gives the same line numbers to other texts, and ids may be repeated
// or rounded, the text cells have to agree; but nothing is taken from them.
// Where the ids name no such row, the two texts in full do.
type matcher struct {
	*companion.File
	// rows has the report's, and after them the pairs of a sheet that only an earlier report had.
	rows           []report.Entry
	records        map[string][]companion.Record // by their canonical text; nil until needed
	reading        *record.Source
	judge          *judge.Judge
	saved          time.Time                  // when the sheet was
	imported       map[int]decision.Judgement // the latest from any sheet, by row
	ids            [][2]string                // canonical
	byIDs, byTexts map[[2]string][]int
}

func newMatcher(f *companion.File, saved time.Time, threads int) (*matcher, error) {
	plan, reading, err := f.Plan(threads)
	if err != nil {
		return nil, err
	}
	m := &matcher{
		File:     f,
		rows:     slices.Clip(f.Rows),
		reading:  reading,
		judge:    judge.New(reading, plan.Policy().Policy),
		saved:    saved,
		imported: map[int]decision.Judgement{},
	}
	for _, earlier := range f.Imports {
		maps.Copy(m.imported, earlier.Judgements)
	}
	m.ids = make([][2]string, len(f.Rows))
	for i, r := range f.Rows {
		m.ids[i] = [2]string{canonical(r.ID), canonical(r.MatchID)}
	}
	m.byIDs = m.index(func(i int) [2]string { return m.ids[i] })
	return m, nil
}

func (m *matcher) index(key func(row int) [2]string) map[[2]string][]int {
	rows := make(map[[2]string][]int, len(m.Rows))
	for i := range m.Rows {
		k := key(i)
		rows[k] = append(rows[k], i)
	}
	return rows
}

// filledRows matches every entry that a person filled, or fails with the first
// few that it cannot.
func (m *matcher) filledRows(ctx context.Context, t *table) ([]filledRow, error) {
	const mostShown = 20
	var (
		filledRows []filledRow
		problems   []error
	)
	for i := 0; i < len(t.entries) && len(problems) < mostShown && ctx.Err() == nil; i++ {
		if r, filled, err := m.match(&t.entries[i]); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", t.Place(t.entries[i].record), err))
		} else if filled {
			filledRows = append(filledRows, r)
		}
	}
	if len(problems) == mostShown {
		problems = append(problems, errors.New("and there may be more"))
	}
	return filledRows, cmp.Or(ctx.Err(), errors.Join(problems...))
}

// match reports filled as false for a decision that the report was written with.
func (m *matcher) match(e *entry) (r filledRow, filled bool, err error) {
	r.judgement, err = e.judgement()
	if err != nil {
		return r, false, err
	}
	id, matchID, text, matchText := parseCell(e.id), parseCell(e.matchID), m.parseText(e.text), m.parseText(e.matchText)
	texts := [2]string{text.canonical, matchText.canonical}
	named := m.named(id, matchID, texts)
	personFilled := func(i int) bool {
		return !m.rows[i].Decided || r.judgement != decision.Same || m.imported[i] != ""
	}
	r.record, r.unchecked = e.record, slices.Contains(texts[:], "")
	otherContent := func(i int) bool { return !m.showsContent(e.difference, &m.rows[i]) }
	rows := slices.DeleteFunc(slices.Clone(named), func(i int) bool {
		return !text.shows(m.rows[i].Text) || !matchText.shows(m.rows[i].MatchText) || otherContent(i)
	})
	if len(rows) == 0 && e.dropped && r.judgement == decision.Same {
		return r, false, nil // an earlier run has done that already
	}
	if len(rows) == 0 && !r.unchecked {
		rows = slices.DeleteFunc(slices.Clone(m.withTexts(texts)), otherContent) // a later run moved the ids
	}
	if len(rows) == 0 && !r.unchecked && len(m.withTexts(texts)) == 0 {
		rows = m.addFormerPair(texts)
	}
	differs := func(i int) bool {
		return m.Decision(&m.rows[i], decision.Open) != m.Decision(&m.rows[rows[0]], decision.Open)
	}
	switch {
	case len(rows) == 0 && len(named) == 0:
		return r, false, fmt.Errorf("the latest run has no row with id %.40q and match_id %.40q, "+
			"nor with these texts; restore the ids if they were changed, clear the decision if the pair is settled, %s",
			e.id, e.matchID, olderRunRemedy)
	case len(rows) == 0:
		return r, false, fmt.Errorf("the latest run has other texts or content under these ids (%.40q and %.40q); "+
			"empty a text or difference cell if it was only edited, %s",
			report.Divided(m.rows[named[0]].Text), report.Divided(m.rows[named[0]].MatchText), olderRunRemedy)
	case !slices.ContainsFunc(rows, personFilled):
		return r, false, nil
	case slices.ContainsFunc(rows, differs):
		return r, false, fmt.Errorf("id %.40q and match_id %.40q fit several pairs, being repeated, "+
			"rounded or moved; clear this decision, and make it with neardup review", e.id, e.matchID)
	case r.unchecked && m.saved.Before(m.Written):
		return r, false, fmt.Errorf("the row lacks its texts, and was saved before the latest run; "+
			"save it again if it is that run's, %s", olderRunRemedy)
	}
	r.row = rows[0]
	return r, personFilled(r.row), nil
}

// addFormerPair is for two records that decisions have given other matches since the sheet
// was made. It returns their new row, unless either text is not that of just one record.
func (m *matcher) addFormerPair(texts [2]string) []int {
	if m.records == nil {
		m.records = map[string][]companion.Record{}
		for _, r := range m.InKeepOrder() {
			text := canonical(r.Text)
			isKnown := func(other companion.Record) bool { return other.Text == r.Text && other.Content == r.Content }
			if len(m.records[text]) < 2 && !slices.ContainsFunc(m.records[text], isKnown) {
				m.records[text] = append(m.records[text], r)
			}
		}
	}
	own, match := m.records[texts[0]], m.records[texts[1]]
	if len(own) != 1 || len(match) != 1 || texts[0] == texts[1] {
		return nil
	}
	row := report.EntryOf(match[0].Record, own[0].Record, verdict.Similar)
	row.Position, row.MatchPosition = own[0].Position, match[0].Position
	m.rows = append(m.rows, row)
	return []int{len(m.rows) - 1}
}

// parseText reads a text cell as the companion's texts are read.
func (m *matcher) parseText(text string) cell {
	if m.Version == 1 {
		text = decision.FromVersion1(strings.ReplaceAll(text, " "+string(report.Divider)+" ", "\x1f"))
	}
	return parseCell(text)
}

// showsContent reports whether a difference cell names the content that a row would
// lose. Many rows may have the same texts, and only this tells them apart.
func (m *matcher) showsContent(difference string, row *report.Entry) bool {
	match, own := row.Records()
	lost := m.judge.Explain(row.Verdict, row.Similarity, match, own).Columns // as the report was written
	if len(lost) == 0 || squeeze(difference) == "" {
		return true
	}
	described := squeeze(string(m.judge.AppendDifferences(nil, match, own, lost)))
	return strings.HasSuffix(squeeze(difference), described) ||
		strings.HasSuffix(onlyGBK(squeeze(difference)), onlyGBK(described))
}

// withTexts returns the rows that have these canonical texts, uncut.
func (m *matcher) withTexts(texts [2]string) []int {
	if m.byTexts == nil {
		m.byTexts = m.index(func(i int) [2]string {
			return [2]string{canonical(m.rows[i].Text), canonical(m.rows[i].MatchText)}
		})
	}
	return m.byTexts[texts]
}

var olderRunRemedy = "or, if the sheet is from an earlier run, repeat that run with another " + option.Report.String() +
	" and save the sheet under that name"

// named returns the rows that the ids may stand for.
func (m *matcher) named(id, matchID cell, texts [2]string) []int {
	rows := m.byIDs[[2]string{id.canonical, matchID.canonical}]
	rounded := id.margin > 0 || matchID.margin > 0
	if !rounded && len(rows) <= 1 {
		return rows
	}
	// All ids may have become one, so looking at each row would take quadratic time.
	misfits := func(i int) bool { return !id.fits(m.ids[i][0]) || !matchID.fits(m.ids[i][1]) }
	if exact := slices.DeleteFunc(slices.Clone(m.withTexts(texts)), misfits); len(exact) > 0 {
		return exact
	}
	if rounded {
		rows = nil
		for i := range m.Rows {
			if !misfits(i) {
				rows = append(rows, i)
			}
		}
	}
	return rows
}
