package workbook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

func write(ctx context.Context, out format.Output) error {
	f := out.Model
	if f.Parsed == nil { // a stored corpus has only the records
		f = &batch.File{File: f.Unlimited(), Holder: rowHolder{}}
		out.Options.Threads, out.Options.WholeRows = out.Threads, false
		if err := read(ctx, f, out.Options); err != nil {
			return err
		}
		f.SumUp()
	}
	err := writeSheets(ctx, f.Parsed.([]*sheet), out)
	if errors.As(err, new(xlsx.Refusal)) {
		return fmt.Errorf("cannot write a copy of %s: %s", f.Name(), show.Printable(err.Error()))
	}
	return f.Damaged(err)
}

// writeSheets edits one sheet after another, each in the workbook that the one before has left.
func writeSheets(ctx context.Context, sheets []*sheet, out format.Output) error {
	grid := sheets[0].Grid
	for k, s := range sheets {
		edit, err := editOf(s, out)
		if err != nil {
			return source.AsAccessError(err)
		}
		if k == len(sheets)-1 {
			return grid.Write(ctx, accessWriter{out}, edit, out.Threads)
		}
		var edited bytes.Buffer
		if err := grid.Write(ctx, &edited, edit, out.Threads); err != nil {
			return err
		}
		grid, err = reopen(ctx, edited.Bytes(), sheets[k+1].name, out.Threads)
		if err != nil {
			return err
		}
	}
	return nil
}

// editOf turns the selection of records into changes to rows.
func editOf(chosen *sheet, out format.Output) (xlsx.Edit, error) {
	var (
		edit   = xlsx.Edit{FirstRow: chosen.header, Extract: out.Only, Columns: len(out.Names)}
		rows   []int // of each record
		values []string
		next   = chosen.header + 1
	)
	for _, b := range chosen.batches {
		first := out.Model.First + chosen.first + len(rows)
		selected, err := out.Selection(first, first+b.Records)
		if err != nil {
			return edit, err
		}
		for i := range b.Records {
			row := b.Line(i)
			for ; out.Only && next < row; next++ {
				edit.Removed = append(edit.Removed, next)
			}
			if !selected.Keep(first + i) {
				edit.Removed = append(edit.Removed, row)
			}
			if out.Names != nil {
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
		if row == chosen.header {
			return append(dst, out.Names...)
		}
		if i, found := slices.BinarySearch(rows, row); found {
			return append(dst, values[i*len(out.Names):][:len(out.Names)]...)
		}
		return dst
	}
	return edit, nil
}

// A rowHolder holds only the row of each record. Their texts can be far larger
// than the workbook, where many cells share one string.
type rowHolder struct{}

func (rowHolder) Hold(b *batch.Builder) (*batch.Batch, error) {
	return &batch.Batch{File: b.File, Lines: slices.Clone(b.Lines), LineCount: b.LineCount, Counts: b.Counts}, nil
}

func (rowHolder) Forget(*batch.Batch) {}

// An accessWriter marks its errors, lest a full disk be taken for a damaged input.
type accessWriter struct{ io.Writer }

func (w accessWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	return n, source.AsAccessError(err)
}
