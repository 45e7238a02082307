package corpus

import (
	"fmt"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/xlsx"
)

var errPending = fmt.Errorf("the formula that %s would go by has no stored result; "+
	"open the workbook in a spreadsheet and save it", option.Keep)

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

func readRows(f *file, rows []xlsx.Row, calendar xlsx.Calendar, opts Options) error {
	// Options under one heading may fill more columns than the sample shows.
	top := spelledSample(rows, calendar)
	if last := &top[len(top)-1]; len(rows) > len(top) {
		*last = append(*last, make([]string, f.Width-len(*last))...)
	}
	l, err := layOut(f, top, false, opts)
	if err != nil {
		return err
	}
	if l.skip > 0 {
		f.parsed.(*sheet).header = rows[l.skip-1].Number
	}
	var (
		b      builder
		p      = newPicker(l.choice)
		before int                          // rows above the batch
		budget = unpackedLimit(len(f.data)) // a shared string can repeat at no cost
	)
	for rows = rows[l.skip:]; len(rows) > 0; before += b.lineCount {
		b.start(f, &opts, nil, 0)
		for ; len(rows) > 0 && !b.full(); rows = rows[1:] {
			row := rows[0]
			found, known := pickRow(p, l.plans, row, calendar)
			if !known && !opts.cellsOnly { // the rest of the text may be common to different questions
				found.text = nil
			}
			if row.Cell(l.rank).State == xlsx.Pending {
				return f.faultAt(row.Number, errPending)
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
	noteContent(f, l.plans, p.seen, opts)
	return nil
}

// pickRow also reports whether the values of all compared cells are known.
func pickRow(p *picker, plans []*columnPlan, row xlsx.Row, calendar xlsx.Calendar) (_ fields, known bool) {
	p.start()
	known = true
	for _, cell := range row.Cells {
		if cell.Column >= len(plans) {
			continue
		}
		plan, isText := plans[cell.Column], false
		for _, u := range plan.uses {
			value := cell.Value
			if u.isRank {
				value = calendar.Spell(cell)
			}
			p.takeTextFor(u, plan, []byte(value))
			isText = isText || u.isText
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
			addIfWanted(p, emphasisColumn, cell.Emphasis)
		}
		if isText || plan.role == allContent || plan.role == mediaOnly && namesMedia([]byte(cell.Link)) {
			addIfWanted(p, linksColumn, cell.Link)
		}
	}
	addIfWanted(p, picturesColumn, row.Pictures)
	addIfWanted(p, commentsColumn, row.Comments)
	return p.finish(), known
}

func addIfWanted(p *picker, name, value string) {
	if value != "" && p.wants(name) {
		p.addContent(name, []byte(value))
	}
}
