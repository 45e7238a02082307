package corpus

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/corpus/xlsx"
)

func writeXLSX(ctx context.Context, out output) error {
	f := out.model
	if f.parsed == nil { // a stored corpus has only the records
		f = newMemoryFile(f.unlimited())
		out.options.Threads = out.threads
		if err := readXLSX(ctx, f, out.options); err != nil {
			return err
		}
		f.sumUp()
	}
	chosen := f.parsed.(*sheet)
	var (
		edit   = xlsx.Edit{Columns: len(out.names)}
		rows   = make([]int, 0, f.Records) // of each record
		values []string
		next   = chosen.header + 1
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
	if edit.FirstRow = chosen.header; edit.FirstRow == 0 && len(rows) > 0 {
		edit.FirstRow = rows[0]
	}
	edit.Values = func(row int, dst []string) []string {
		if row == chosen.header {
			return append(dst, out.names...)
		}
		if i, found := slices.BinarySearch(rows, row); found {
			return append(dst, values[i*len(out.names):][:len(out.names)]...)
		}
		return dst
	}
	return chosen.Write(ctx, out, edit, out.threads)
}
