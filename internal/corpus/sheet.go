package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/neardup/neardup/internal/corpus/xlsx"
)

func readXLSX(ctx context.Context, f *file, opts Options) error {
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
	// header that can be told, and a later one with more rows has.
	var (
		name string
		rows []xlsx.Row
	)
	for _, sheet := range sheets {
		grid, err := book.Read(ctx, sheet, opts.Threads)
		if err != nil {
			return f.damaged(err)
		}
		found := grid.TakeValues()
		headed := sampleOf(found).namedHeader(opts) >= 0
		if len(rows) == 0 || headed && !sheet.Hidden && len(found) >= len(rows) {
			f.grid, name, rows = grid, sheet.Name, found
		}
		if f.grid == grid && len(rows) > 0 && (headed || opts.headerless()) {
			break
		}
	}
	if len(rows) == 0 {
		return nil
	}
	err = f.readRows(rows, opts)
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

func (f *file) readRows(rows []xlsx.Row, opts Options) error {
	l, err := f.layOut(sampleOf(rows), false, opts)
	if err != nil {
		return err
	}
	var (
		b      builder
		cells  tuple
		before int                          // rows above the batch
		budget = unpackedLimit(len(f.data)) // a shared string can repeat at no cost
	)
	for rows = rows[l.skip:]; len(rows) > 0; before += b.lineCount {
		b.start(f, &opts, nil, 0)
		for ; len(rows) > 0 && len(b.built) < batchBytes; rows = rows[1:] {
			for _, i := range l.text {
				cells.add([]byte(rows[0].Value(i)))
			}
			b.lineCount = rows[0].Number - 1 - before
			if err := b.addRow(rows[0].Number, cells.text(), []byte(rows[0].Value(l.id))); err != nil {
				return err
			}
			b.lineCount++
		}
		if budget -= int64(len(b.built)); budget < 0 {
			return f.damaged(errUnpacked)
		}
		f.batches = append(f.batches, b.finish(0))
	}
	return nil
}

func writeXLSX(ctx context.Context, out output) error {
	var dropped []int
	for _, b := range out.model.batches {
		for i := range b.texts {
			if !out.keep(b.first + i) {
				dropped = append(dropped, b.line(i))
			}
		}
	}
	return out.model.grid.Write(ctx, out, dropped, out.threads)
}
