package report

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
)

const (
	sheetName      = "report"
	useOtherFormat = "write the report as .csv, .tsv or .jsonl"
)

func writeWorkbook(ctx context.Context, w io.Writer, threads int, rows Rows, row func(worker, i int) *Row) error {
	n := rows.Count
	if n > xlsx.MaxTableRows {
		return fmt.Errorf("the report has %d rows and an xlsx sheet holds %d: %s", n, xlsx.MaxTableRows, useOtherFormat)
	}
	table := xlsx.Table{Sheet: sheetName}
	for _, c := range columns {
		column := xlsx.Column{Name: c.name, Width: c.width, Numeric: c.number != nil, Choices: c.choices}
		table.Columns = append(table.Columns, column)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	return table.Write(w, n, func(w io.Writer) error {
		err := WriteLines(ctx, w, threads, rows, "", func(dst []byte, worker, i int) []byte {
			r := row(worker, i)
			var cells [len(columns)]string
			for k, c := range columns {
				if c.number != nil {
					cells[k] = string(c.number(nil, r))
				} else {
					cells[k] = c.text(r)
				}
			}
			dst, err := table.AppendRow(dst, i, cells[:])
			if err != nil {
				fail(fmt.Errorf("%w: %s", err, useOtherFormat))
			}
			return dst
		})
		return cmp.Or(context.Cause(ctx), err)
	})
}
