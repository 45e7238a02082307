package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/corpus/xlsx"
)

// A sheet is the one that is read from a workbook.
type sheet struct {
	*xlsx.Grid
	header    int // its row, or 0
	footprint int // bytes that stay in memory
}

// workbookBytes is about the most that reading or writing a workbook holds.
func workbookBytes(packed int, unpacked int64) int64 { return int64(packed) + 5*unpacked }

var errPending = errors.New("the formula that --keep would go by has no stored result; open the workbook in a spreadsheet and save it")

func readXLSX(ctx context.Context, f *file, opts Options) error {
	unpacked, err := xlsx.UnpackedSize(f.source, int64(f.length))
	if err != nil || unpacked > unpackedLimit(f.length) { // opening it says what is wrong
		unpacked = 0
	}
	f.writeBytes = workbookBytes(f.length, unpacked)
	if err := f.keeper.afford(f, f.writeBytes); err != nil {
		return err
	}
	if err := f.holdAll(); err != nil {
		return err
	}
	if bytes.HasPrefix(f.data, []byte("\xd0\xcf\x11\xe0")) {
		return fmt.Errorf("cannot read %s: it has a password or is in the old .xls format; save it as .xlsx without one", f.name())
	}
	book, err := xlsx.Open(f.data, unpackedLimit(len(f.data)))
	if errors.Is(err, xlsx.ErrTooLarge) {
		err = errUnpacked
	}
	if err != nil {
		return f.damaged(err)
	}
	sheets, err := f.candidates(book.Sheets, opts.Sheet)
	if err != nil {
		return err
	}
	// The first sheet with data is the one, unless it is only a cover: it has no
	// header that can be told, and a later one has the names asked for, or
	// well-known ones and more rows.
	var (
		name string
		rows []xlsx.Row
	)
	for _, candidate := range sheets {
		grid, err := book.Read(ctx, candidate, opts.Threads)
		if err != nil {
			return f.damaged(err)
		}
		found := grid.TakeValues()
		headed := sampleOf(found).namedHeader(opts) >= 0
		outranksCover := headed && !candidate.Hidden && (len(found) >= len(rows) || len(opts.askedNames()) > 0)
		if f.sheet == nil || len(rows) == 0 && len(found) > 0 || outranksCover {
			f.sheet, f.width, name, rows = &sheet{Grid: grid, footprint: int(unpacked)}, grid.Width, candidate.Name, found
		}
		if f.sheet.Grid == grid && len(rows) > 0 && (headed || opts.headerless()) {
			break
		}
	}
	if len(rows) == 0 {
		return nil
	}
	var calendar xlsx.Calendar
	if opts.Rank != "" {
		if calendar, err = book.Calendar(); err != nil {
			return f.damaged(err)
		}
	}
	err = f.readRows(rows, calendar, opts)
	if len(sheets) > 1 {
		choices := fmt.Sprintf("the sheet %s; --sheet picks one of %s", quote(name), sheetNames(book.Sheets))
		if err != nil {
			return fmt.Errorf("%w\nThis is in %s", err, choices)
		}
		f.notes = append(f.notes, "reading "+choices)
	}
	return err
}

// candidates returns the sheet asked for, or else all, the hidden ones last.
func (f *file) candidates(sheets []xlsx.Sheet, want string) ([]xlsx.Sheet, error) {
	var visible, hidden []xlsx.Sheet
	for _, sheet := range sheets {
		switch {
		case strings.EqualFold(sheet.Name, want):
			return []xlsx.Sheet{sheet}, nil
		case sheet.Hidden:
			hidden = append(hidden, sheet)
		default:
			visible = append(visible, sheet)
		}
	}
	if want == "" {
		return append(visible, hidden...), nil
	}
	if i, ok := position(want); ok && i < len(sheets) {
		return sheets[i : i+1], nil
	}
	return nil, usagef("%s has no sheet %s; it has %s", f.name(), quote(want), sheetNames(sheets))
}

func sheetNames(sheets []xlsx.Sheet) string {
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = quote(sheet.Name)
	}
	return some(names, 12)
}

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

func writeXLSX(ctx context.Context, out output) error {
	f := out.model
	if f.sheet == nil { // a stored corpus has only the records
		f = &file{input: f.input, source: f.source, length: f.length, keeper: new(allowance)}
		out.options.Threads = out.threads
		if err := f.parse(ctx, out.options); err != nil {
			return err
		}
	}
	var (
		edit   = xlsx.Edit{Columns: len(out.names)}
		rows   = make([]int, 0, f.Records) // of each record
		values []string
		next   = f.sheet.header + 1
	)
	for _, b := range f.batches {
		first := out.model.first + len(rows)
		selected, err := out.selection(first, first+b.Records)
		if err != nil {
			return err
		}
		for i := range b.Records {
			row := b.line(i)
			for ; out.only && next < row; next++ {
				edit.Removed = append(edit.Removed, next)
			}
			if !selected.Keep(first + i) {
				edit.Removed = append(edit.Removed, row)
			}
			if rows, next = append(rows, row), row+1; out.names != nil {
				values = selected.Values(first+i, values)
			}
		}
	}
	if edit.FirstRow = f.sheet.header; edit.FirstRow == 0 && len(rows) > 0 {
		edit.FirstRow = rows[0]
	}
	edit.Values = func(row int, dst []string) []string {
		if row == f.sheet.header {
			return append(dst, out.names...)
		}
		if i, found := slices.BinarySearch(rows, row); found {
			return append(dst, values[i*len(out.names):][:len(out.names)]...)
		}
		return dst
	}
	return f.sheet.Write(ctx, out, edit, out.threads)
}
