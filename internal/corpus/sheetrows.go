package corpus

import (
	"errors"
	"fmt"

	"github.com/neardup/neardup/internal/corpus/xlsx"
)

var errPending = errors.New("the formula that --keep would go by has no stored result; open the workbook in a spreadsheet and save it")

// The content of a row that is in no cell's value.
const (
	picturesColumn = "pictures"
	emphasisColumn = "emphasis"
	linksColumn    = "links"
	commentsColumn = "comments"
)

func sampleOf(rows []xlsx.Row) sample { return spelledSample(rows, xlsx.Calendar{}) }

func spelledSample(rows []xlsx.Row, calendar xlsx.Calendar) sample {
	top := make(sample, min(len(rows), sampleRows))
	for i := range top {
		for _, c := range rows[i].Cells {
			top[i] = append(top[i], make([]string, max(0, c.Column+1-len(top[i])))...)
			top[i][c.Column] = excerpt([]byte(calendar.Spell(c)))
		}
	}
	return top
}

func (f *file) readRows(rows []xlsx.Row, calendar xlsx.Calendar, opts Options) error {
	// Options under one heading may fill more columns than the sample shows.
	top := spelledSample(rows, calendar)
	if last := &top[len(top)-1]; len(rows) > len(top) {
		*last = append(*last, make([]string, f.width-len(*last))...)
	}
	l, err := f.layOut(top, false, opts)
	if err != nil {
		return err
	}
	if l.skip > 0 {
		f.sheet.header = rows[l.skip-1].Number
	}
	if !opts.cellsOnly && f.sheet.FillMerged(rows[l.skip:]) != nil {
		return f.damaged(errUnpacked)
	}
	var (
		spanning bool // a question has been met that spans rows
		b        builder
		p        = newPicker(l.choice)
		before   int                          // rows above the batch
		budget   = unpackedLimit(len(f.data)) // a shared string can repeat at no cost
	)
	for rows = rows[l.skip:]; len(rows) > 0; before += b.lineCount {
		b.start(f, &opts, nil, 0)
		for ; len(rows) > 0 && !b.full(); rows = rows[1:] {
			row := rows[0]
			found, known := p.pickRow(l.plans, row, calendar)
			if !known && !opts.cellsOnly { // the rest of the text may be common to different questions
				found.text = nil
			}
			if row.Cell(l.text[0]).Merged { // dropping single rows would break the question up
				found.text, spanning = nil, true
			}
			if row.Cell(l.rank).State == xlsx.Pending {
				return &fault{f, row.Number, errPending}
			}
			b.lineCount = row.Number - 1 - before
			if err := b.addRow(row.Number, found); err != nil {
				return err
			}
			b.lineCount++
		}
		if budget -= int64(len(b.built)); budget < 0 {
			return f.damaged(errUnpacked)
		}
		done, err := b.finish(0)
		if err != nil {
			return err
		}
		f.batches = append(f.batches, done)
	}
	if spanning {
		f.notes = append(f.notes, "rows whose question is merged over several are all kept, and not compared; "+
			"put each question on one row to have it compared")
	}
	f.noteContent(l.plans, p.met, opts)
	return nil
}

// pickRow also reports whether the values of all compared cells are known.
func (p *picker) pickRow(plans []*columnPlan, row xlsx.Row, calendar xlsx.Calendar) (_ fields, known bool) {
	p.start()
	known = true
	for _, cell := range row.Cells {
		if cell.Column >= len(plans) {
			continue
		}
		plan, isText := plans[cell.Column], false
		for _, u := range plan.uses {
			value := cell.Value
			if p.rank >= 0 && u.slot == len(p.slots)-1 {
				value = calendar.Spell(cell)
			}
			p.takeTextFor(u, plan, []byte(value))
			isText = isText || u.slot < len(p.choice.text)
		}
		known = known && (!isText || cell.State == xlsx.Stored)
		switch {
		case plan.role == bookkeeping:
		case cell.State == xlsx.Pending: // it may come to anything, so it agrees with nothing
			p.takeContent(plan, fmt.Appendf(nil, "[no stored result in row %d]", row.Number))
		default:
			p.takeContent(plan, []byte(calendar.Spell(cell)))
		}
		if isText || plan.role == allContent {
			p.gatherIfCounted(emphasisColumn, cell.Emphasis)
		}
		if isText || plan.role == allContent || plan.role == mediaOnly && namesMedia([]byte(cell.Link)) {
			p.gatherIfCounted(linksColumn, cell.Link)
		}
	}
	p.gatherIfCounted(picturesColumn, row.Pictures)
	p.gatherIfCounted(commentsColumn, row.Comments)
	return p.finish(), known
}

func (p *picker) gatherIfCounted(name, value string) {
	if value != "" && p.counts(name) {
		p.gather(name, []byte(value))
	}
}
