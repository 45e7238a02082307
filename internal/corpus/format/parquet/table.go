package parquet

import (
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
)

// textColumns is a schema of strings. A parquet.Group would sort them by name.
type textColumns struct {
	parquet.Group
	fields []parquet.Field
}

func (c textColumns) Fields() []parquet.Field { return c.fields }

// writeTable writes a new file, whose columns are all strings.
func writeTable(w io.Writer, t format.Table) error {
	columns := textColumns{Group: parquet.Group{}}
	for _, name := range t.Names {
		columns.Group[name] = parquet.Optional(parquet.String())
		columns.fields = append(columns.fields, parquet.Group{name: columns.Group[name]}.Fields()...)
	}
	const groupBytes = 8 << 20 // a row group is held until it is whole
	var (
		out  = parquet.NewWriter(w, parquet.NewSchema("schema", columns), parquet.Compression(&parquet.Snappy))
		rows = []parquet.Row{make(parquet.Row, len(t.Names))}
		held int
	)
	err := t.Each(func(row []batch.Cell) error {
		for k, cell := range row {
			rows[0][k] = parquet.NullValue().Level(0, 0, k)
			if text := format.PlainText(cell); text != nil {
				rows[0][k] = parquet.ByteArrayValue(text).Level(0, 1, k)
			}
			held += len(cell.Value) + 1
		}
		if _, err := out.WriteRows(rows); err != nil || held < groupBytes {
			return err
		}
		held = 0
		return out.Flush()
	})
	if err != nil {
		return err
	}
	return out.Close()
}
