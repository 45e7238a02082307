package workbook

import (
	"bufio"
	"fmt"
	"io"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
	"github.com/neardup/neardup/internal/corpus/source"
)

const useOtherFormat = "write .csv, .jsonl or .parquet instead"

// writeTable writes a new workbook, whose cells are all text.
func writeTable(w io.Writer, t format.Table) error {
	if t.Rows > xlsx.MaxTableRows {
		return fmt.Errorf("there are %d records and an xlsx sheet holds %d; %s",
			t.Rows, xlsx.MaxTableRows, useOtherFormat)
	}
	const width = 24
	table := xlsx.Table{Sheet: "Sheet1"}
	for _, name := range t.Names {
		table.Columns = append(table.Columns, xlsx.Column{Name: name, Width: width})
	}
	return table.Write(w, t.Rows, func(w io.Writer) error {
		var (
			out     = bufio.NewWriterSize(w, batch.TargetBytes)
			values  = make([]string, len(t.Names))
			line    []byte
			written int
		)
		err := t.Each(func(row []batch.Cell) (err error) {
			for k, cell := range row {
				values[k] = source.View(format.PlainText(cell))
			}
			line, err = table.AppendRow(line[:0], written, values)
			if err != nil {
				return fmt.Errorf("%w; %s", err, useOtherFormat)
			}
			written++
			_, err = out.Write(line)
			return err
		})
		if err != nil {
			return err
		}
		return out.Flush()
	})
}
