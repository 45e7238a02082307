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
	for _, sheet := range sheets {
		if f.grid, err = book.Read(ctx, sheet, opts.Threads); err != nil {
			return f.damaged(err)
		}
		rows := slices.DeleteFunc(slices.Clone(f.grid.Rows), func(row xlsx.Row) bool {
			return !slices.ContainsFunc(row.Cells, func(c xlsx.Cell) bool { return strings.TrimSpace(c.Value) != "" })
		})
		for i := range f.grid.Rows {
			f.grid.Rows[i].Cells = nil // writing needs only the numbers
		}
		if len(rows) == 0 {
			continue
		}
		if len(book.Sheets) == 1 || opts.Sheet != "" {
			return f.readRows(rows, opts)
		}
		choices := fmt.Sprintf("the sheet %s; --sheet picks one of %s", quote(sheet.Name), sheetNames(book.Sheets))
		f.notes = append(f.notes, "reading "+choices)
		if err := f.readRows(rows, opts); err != nil {
			return fmt.Errorf("%w\nThis is in %s", err, choices)
		}
		break
	}
	return nil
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

// readRows makes records of the rows that are not blank.
func (f *file) readRows(rows []xlsx.Row, opts Options) error {
	top := make(sample, min(len(rows), sampleRows))
	for i := range top {
		for _, c := range rows[i].Cells {
			top[i] = append(top[i], make([]string, max(0, c.Column+1-len(top[i])))...)
			top[i][c.Column] = excerpt([]byte(c.Value))
		}
	}
	l, err := f.layOut(top, !slices.ContainsFunc(top, func(row []string) bool { return filled(row) > 1 }), opts)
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
