package workbook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

var errPending = fmt.Errorf("the formula that %s or %s would go by has no stored result; "+
	"open the workbook in a spreadsheet and save it", option.Keep, option.Weight)

func sampleOf(rows []xlsx.Row) column.Sample { return spelledSample(rows, xlsx.Calendar{}) }

func spelledSample(rows []xlsx.Row, calendar xlsx.Calendar) column.Sample {
	top := make(column.Sample, min(len(rows), column.SampleRows))
	for i := range top {
		for _, c := range rows[i].Cells {
			top[i] = append(top[i], make([]string, max(0, c.Column+1-len(top[i])))...)
			top[i][c.Column] = show.Excerpt([]byte(calendar.Spell(c)))
		}
	}
	return top
}

func readRows(f *batch.File, chosen *sheet, rows []xlsx.Row, calendar xlsx.Calendar, opts reading.Options) error {
	// Options under one heading may fill more columns than the sample shows.
	top := spelledSample(rows, calendar)
	if last := &top[len(top)-1]; len(rows) > len(top) {
		*last = append(*last, make([]string, f.Width-len(*last))...)
	}
	l, err := column.FindLayout(f, top, false, opts)
	if err != nil {
		return err
	}
	if l.Skip > 0 {
		chosen.header = rows[l.Skip-1].Number
	}
	if !opts.CellsOnly {
		if err := chosen.FillMerged(rows[l.Skip:]); err != nil {
			return f.Damaged(source.ErrUnpacked)
		}
	}
	var (
		spanning bool // a question has been met that spans rows
		b        batch.Builder
		p        = pick.New(l.Choice)
		before   int // rows above the batch
	)
	namesRows := chosen.isOneOfAll && opts.ID == ""
	if namesRows {
		opts.ID = sheetColumn // so that the builder keeps ids
	}
	for rows = rows[l.Skip:]; len(rows) > 0; before += b.LineCount {
		b.Start(f, &opts, nil, 0)
		for ; len(rows) > 0 && !b.Full(); rows = rows[1:] {
			row := rows[0]
			known := pickRow(p, l.Plans, row, calendar)
			if p.WholeRows {
				if place := copyRow(p, l.Plans, row, calendar); place != "" && f.Unshown == "" {
					f.Unshown = show.Printable(chosen.name) + "!" + place
				}
			}
			found := p.Finish()
			if chosen.isOneOfAll && opts.WholeRows {
				found.Row = batch.AppendCell(found.Row, batch.Cell{Name: sheetColumn, Value: []byte(chosen.name)})
			}
			if namesRows {
				found.ID = fmt.Appendf(nil, "%s:%s!%d", f.Path, chosen.name, row.Number)
			}
			// The rest of the text may be common to different questions.
			if !known && !opts.CellsOnly && !opts.EveryField {
				found.Text = nil
			}
			// Dropping single rows would break the question up, but each row has all of it to be searched.
			if row.Cell(l.Text[0]).Merged && !opts.EveryField {
				found.Text, spanning = nil, true
			}
			if row.Cell(l.Rank).State == xlsx.Pending || row.Cell(l.Weight).State == xlsx.Pending {
				return f.FaultAt(row.Number, errPending)
			}
			b.LineCount = row.Number - 1 - before
			if err := b.AddRow(row.Number, found); err != nil {
				return err
			}
			b.LineCount++
		}
		done, err := b.FinishRows()
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			done.LineCount = -before // the next sheet counts its rows from 1 again
		}
		f.Batches, chosen.batches = append(f.Batches, done), append(chosen.batches, done)
	}
	if cell := chosen.FormulaAcrossRows(chosen.header); cell != "" {
		f.AddNote("formulas that depend on other rows, as in %s, "+
			"become their values where dropping rows would change them", cell)
	}
	if spanning {
		f.AddNote("rows whose question is merged over several are all kept, and not compared; " +
			"put each question on one row to have it compared")
	}
	column.NoteContent(f, l.Plans, p.Seen, opts)
	return nil
}

// pickRow starts a record. It reports whether the values of all compared cells are known.
func pickRow(p *pick.Picker, plans []*column.Plan, row xlsx.Row, calendar xlsx.Calendar) (known bool) {
	p.Start()
	known = true
	for _, cell := range row.Cells {
		if cell.Column >= len(plans) {
			continue
		}
		plan, isText := plans[cell.Column], false
		for _, u := range plan.Uses {
			value := cell.Value
			if u.IsNumber {
				value = calendar.Spell(cell)
			}
			p.TakeTextFor(u, plan, []byte(value))
			isText = isText || u.IsText
		}
		known = known && (!isText || cell.State == xlsx.Stored)
		switch {
		case plan.Role == column.Bookkeeping:
		case cell.State == xlsx.Pending: // it may come to anything, so it agrees with nothing
			p.TakeContent(plan, fmt.Appendf(nil, "[no stored result in row %d]", row.Number))
		default:
			p.TakeContent(plan, []byte(calendar.Spell(cell)))
		}
		if isText || plan.Role == column.AllContent {
			addIfWanted(p, column.Emphasis, cell.Emphasis)
		}
		if isText || plan.Role == column.AllContent ||
			plan.Role == column.MediaOnly && column.NamesMedia([]byte(cell.Link)) {
			addIfWanted(p, column.Links, cell.Link)
		}
	}
	addIfWanted(p, column.Pictures, row.Pictures)
	addIfWanted(p, column.Comments, row.Comments)
	return known
}

// copyRow makes the whole row. What a table has no place for goes into further
// columns, so that rows which differ in it still do.
// It returns the place of a cell of which it cannot tell what it shows, if there is one.
func copyRow(p *pick.Picker, plans []*column.Plan, row xlsx.Row, calendar xlsx.Calendar) (unshown string) {
	shown := func(cell xlsx.Cell) []byte {
		value, known := calendar.Show(cell)
		if !known && unshown == "" {
			unshown = row.Place(cell)
		}
		return []byte(value)
	}
	for i, plan := range plans {
		p.Copy(plan, shown(row.Cell(i)), false)
	}
	var emphasis, links []string
	for _, cell := range row.Cells {
		if cell.Column >= len(plans) {
			p.CopyCell(batch.Cell{Name: column.NameAt(cell.Column), Value: shown(cell)})
		}
		emphasis, links = append(emphasis, cell.Emphasis), append(links, cell.Link)
	}
	copyFilled := func(name string, values ...string) {
		values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
		if len(values) > 0 {
			p.CopyCell(batch.Cell{Name: name, Value: []byte(strings.Join(values, column.ListSeparator))})
		}
	}
	copyFilled(column.Emphasis, emphasis...)
	copyFilled(column.Links, links...)
	copyFilled(column.Pictures, row.Pictures)
	copyFilled(column.Comments, row.Comments)
	return unshown
}

func addIfWanted(p *pick.Picker, name, value string) {
	if value != "" && p.Wants(name) {
		p.AddContent(name, []byte(value))
	}
}
