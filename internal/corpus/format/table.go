package format

import (
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
)

// A Table is records on their way into another format than they came in.
type Table struct {
	Names []string // of its columns
	Rows  int
	// IsFromExcel says that an input is a workbook, or has the byte-order mark that Excel needs.
	IsFromExcel bool
	// Each visits the rows in order. They have a cell for each column.
	Each func(visit func(row []batch.Cell) error) error
}

// PlainText returns a value for a format that has only text: a list or an object stays JSON.
func PlainText(c batch.Cell) []byte {
	switch {
	case !c.IsJSON || len(c.Value) == 0:
		return c.Value
	case c.Value[0] == '"':
		text, err := jsonscan.AppendUnescaped([]byte{}, c.Value[1:len(c.Value)-1])
		if err != nil { // it stands for no text, so its escapes stay
			return c.Value
		}
		return text
	case c.Value[0] == 'n':
		return nil
	}
	return c.Value
}
