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

func writeWorkbook(ctx context.Context, w io.Writer, threads int, rows Rows, row func(worker, i int) Row) error {
	n := rows.Count
	if n > xlsx.MaxTableRows {
		return fmt.Errorf("the report has %d rows and an xlsx sheet holds %d: %s", n, xlsx.MaxTableRows, useOtherFormat)
	}
	table := xlsx.Table{Sheet: sheetName}
	for i, width := range [columnCount]int{14, 14, 10, 10, 11, 28, 60, 60, 12, 32} {
		table.Columns = append(table.Columns, xlsx.Column{Name: columns[i], Width: width, Numeric: i == similarityColumn})
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	return table.Write(w, n, func(w io.Writer) error {
		err := WriteLines(ctx, w, threads, rows, "", func(dst []byte, worker, i int) []byte {
			r := row(worker, i)
			cells := r.cells()
			cells[similarityColumn] = string(appendSimilarity(nil, r.Similarity))
			dst, err := table.AppendRow(dst, i, cells[:])
			if err != nil {
				fail(fmt.Errorf("%w: %s", err, useOtherFormat))
			}
			return dst
		})
		return cmp.Or(context.Cause(ctx), err)
	})
}
