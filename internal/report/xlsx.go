package report

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
)

func (t *table[R]) writeWorkbook(
	ctx context.Context, w io.Writer, threads int, rows Rows, row func(worker, i int) *R,
) error {
	n, useOtherFormat := rows.Count, "write the "+t.what+" as .csv, .tsv or .jsonl"
	if n > xlsx.MaxTableRows {
		return fmt.Errorf("the %s has %d rows and an xlsx sheet holds %d: %s",
			t.what, n, xlsx.MaxTableRows, useOtherFormat)
	}
	table := xlsx.Table{Sheet: t.sheet}
	for _, c := range t.columns {
		column := xlsx.Column{Name: c.name, Width: c.width, Numeric: c.number != nil, Choices: c.choices}
		column.IsWhole = c.isWhole
		table.Columns = append(table.Columns, column)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	return table.Write(w, n, func(w io.Writer) error {
		err := WriteLines(ctx, w, threads, rows, "", func(dst []byte, worker, i int) []byte {
			r := row(worker, i)
			cells := make([]string, len(t.columns))
			for k, c := range t.columns {
				if c.number != nil {
					cells[k] = string(c.number(nil, r))
				} else {
					cells[k] = c.text(r)
				}
			}
			dst, err := table.AppendRow(dst, i, cells)
			if err != nil {
				fail(fmt.Errorf("%w: %s", err, useOtherFormat))
			}
			return dst
		})
		return cmp.Or(context.Cause(ctx), err)
	})
}
