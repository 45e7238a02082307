package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/neardup/neardup/internal/corpus/xlsx"
)

func writeXLSX(ctx context.Context, out output) error {
	f := out.model
	if f.sheet == nil { // a stored corpus has only the records
		f = &file{input: f.input, source: f.source, length: f.length, keeper: new(rowKeeper)}
		out.options.Threads = out.threads
		if err := f.parse(ctx, out.options); err != nil {
			return err
		}
	}
	edit, err := f.sheetEdit(out)
	if err != nil {
		return err
	}
	err = f.sheet.Write(ctx, accessWriter{out}, edit, out.threads)
	if errors.As(err, new(xlsx.Refusal)) {
		return fmt.Errorf("cannot write a copy of %s: %s", f.name(), printable(err.Error()))
	}
	return f.damaged(err)
}

// sheetEdit turns the selection of records into changes to rows.
func (f *file) sheetEdit(out output) (xlsx.Edit, error) {
	var (
		edit   = xlsx.Edit{FirstRow: f.sheet.header, Extract: out.only, Columns: len(out.names)}
		rows   = make([]int, 0, f.Records) // of each record
		values []string
		next   = f.sheet.header + 1
	)
	for _, b := range f.batches {
		first := out.model.first + len(rows)
		selected, err := out.selection(first, first+b.Records)
		if err != nil {
			return edit, err
		}
		for i := range b.Records {
			row := b.line(i)
			for ; out.only && next < row; next++ {
				edit.Removed = append(edit.Removed, next)
			}
			if !selected.Keep(first + i) {
				edit.Removed = append(edit.Removed, row)
			}
			if out.names != nil {
				values = selected.Values(first+i, values)
			}
			rows = append(rows, row)
			next = row + 1
		}
	}
	if edit.FirstRow == 0 && len(rows) > 0 {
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
	return edit, nil
}

// A rowKeeper keeps only the row of each record. Their texts can be far larger
// than the workbook, where many cells share one string.
type rowKeeper struct{ allowance }

func (*rowKeeper) keep(b *builder) (*batch, error) {
	return &batch{file: b.file, lines: exact(b.lines), lineCount: b.lineCount, tally: b.tally}, nil
}

// An accessWriter marks its errors, lest a full disk be taken for a damaged input.
type accessWriter struct{ io.Writer }

func (w accessWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	return n, inAccess(err)
}
