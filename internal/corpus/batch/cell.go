package batch

import (
	"encoding/binary"

	"github.com/neardup/neardup/internal/corpus/source"
)

// A Cell is one value of a whole row, which is kept so that the record can be written in another format.
type Cell struct {
	Name     string // of its column
	Value    []byte // nil where a table's row has none
	TextSlot int    // the place of its column among those of the text, from 1; 0 for any other
	IsJSON   bool   // the value is JSON, and not plain text
}

// TextCell is the whole row of a record that is just a text.
func TextCell(text []byte) Cell { return Cell{Name: "text", Value: text, TextSlot: 1} }

// AppendCell appends a cell to a whole row.
func AppendCell(row []byte, c Cell) []byte {
	traits := uint64(c.TextSlot) << 1
	if c.IsJSON {
		traits |= 1
	}
	row = binary.AppendUvarint(row, traits)
	row = append(binary.AppendUvarint(row, uint64(len(c.Name))), c.Name...)
	return append(binary.AppendUvarint(row, uint64(len(c.Value))), c.Value...)
}

// AppendCells appends the cells of record i, which point into the batch.
func (b *Batch) AppendCells(cells []Cell, i int) []Cell {
	row := b.valueIn(b.Rows, i)
	number := func() int {
		n, size := binary.Uvarint(row)
		row = row[size:]
		return int(n)
	}
	bytes := func() []byte {
		size := number()
		value := row[:size:size]
		row = row[size:]
		return value
	}
	for len(row) > 0 {
		traits := number()
		name := source.View(bytes())
		cells = append(cells, Cell{Name: name, Value: bytes(), TextSlot: traits >> 1, IsJSON: traits&1 != 0})
	}
	return cells
}
