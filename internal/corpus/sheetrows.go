package corpus

import (
	"errors"

	"github.com/neardup/neardup/internal/corpus/xlsx"
)

var errPending = errors.New("the formula that --keep would go by has no stored result; open the workbook in a spreadsheet and save it")

func sampleOf(rows []xlsx.Row) sample {
	top := make(sample, min(len(rows), sampleRows))
	for i := range top {
		for _, c := range rows[i].Cells {
			top[i] = append(top[i], make([]string, max(0, c.Column+1-len(top[i])))...)
			top[i][c.Column] = excerpt([]byte(c.Value))
		}
	}
	return top
}

func (f *file) readRows(rows []xlsx.Row, calendar xlsx.Calendar, opts Options) error {
	// Options under one heading may fill more columns than the sample shows.
	top := sampleOf(rows)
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
	var (
		b      builder
		cells  tuple
		before int                          // rows above the batch
		budget = unpackedLimit(len(f.data)) // a shared string can repeat at no cost
	)
	for rows = rows[l.skip:]; len(rows) > 0; before += b.lineCount {
		b.start(f, &opts, nil, 0)
		for ; len(rows) > 0 && !b.full(); rows = rows[1:] {
			row, known := rows[0], true
			for _, i := range l.text {
				cell := row.Cell(i)
				cells.add([]byte(cell.Value))
				known = known && cell.State == xlsx.Stored
			}
			found := fields{l.join(&cells), []byte(row.Cell(l.id).Value), []byte(calendar.Spell(row.Cell(l.rank)))}
			if !known && !opts.cellsOnly { // the rest of the text may be common to different questions
				found.text = nil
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
	return nil
}
