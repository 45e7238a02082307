package workbook

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/xlsx"
)

func writeXLSX(ctx context.Context, out format.Output) error {
	f := out.Model
	if f.Parsed == nil { // a stored corpus has only the records
		f = batch.NewInMemory(f.Unlimited())
		out.Options.Threads = out.Threads
		if err := readXLSX(ctx, f, out.Options); err != nil {
			return err
		}
		f.SumUp()
	}
	chosen := f.Parsed.(*sheet)
	var (
		edit   = xlsx.Edit{Columns: len(out.Names)}
		rows   = make([]int, 0, f.Records) // of each record
		values []string
		next   = chosen.header + 1
	)
	for _, b := range f.Batches {
		first := out.Model.First + len(rows)
		selected, err := out.Selection(first, first+b.Records)
		if err != nil {
			return err
		}
		for i := range b.Records {
			row := b.Line(i)
			for ; out.Only && next < row; next++ {
				edit.Removed = append(edit.Removed, next)
			}
			if !selected.Keep(first + i) {
				edit.Removed = append(edit.Removed, row)
			}
			if rows, next = append(rows, row), row+1; out.Names != nil {
				values = selected.Values(first+i, values)
			}
		}
	}
	if edit.FirstRow = chosen.header; edit.FirstRow == 0 && len(rows) > 0 {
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
	return chosen.Write(ctx, out, edit, out.Threads)
}
