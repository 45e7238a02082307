package pick

import (
	"bytes"
	"strings"

	"github.com/neardup/neardup/internal/corpus/source"
)

// Cells are joined by a control character that normalisation keeps. Where it
// stands inside a cell it is replaced by its picture, and the pictures are
// escaped in turn, so that no two tuples give one text.
const (
	cellSeparator    = '\x1f'
	separatorPicture = "␟"
	escapePicture    = "␛"
)

// SplitCells takes a text of several columns apart again. The cells that it lacks are cleared.
func SplitCells(text string, cells []string) {
	for k := range cells {
		cells[k], text, _ = strings.Cut(text, string(cellSeparator))
	}
}

// JoinCells returns the text of a record that has these cells in its compared columns.
func JoinCells(cells []string) string {
	var t tuple
	for _, cell := range cells {
		t.add([]byte(cell))
	}
	return string(t.text())
}

// A tuple joins the cells of one record after another in the same memory.
type tuple struct {
	cells  [][]byte
	joined []byte
}

func (t *tuple) add(cell []byte) { t.cells = append(t.cells, cell) }

// text returns the text of the cells added since the last call. It is empty if
// they are all blank.
func (t *tuple) text() []byte {
	cells := t.cells
	t.cells = cells[:0]
	if len(cells) == 1 && !source.Blank(cells[0]) {
		return cells[0]
	}
	// Without its empty last cells, a question with four options is the same
	// in a table that has room for five.
	last, allBlank := 0, true
	for i, cell := range cells {
		if len(cell) > 0 {
			last, allBlank = i, allBlank && source.Blank(cell)
		}
	}
	if allBlank {
		return nil
	}
	t.joined = appendEscaped(t.joined[:0], cells[0])
	for _, cell := range cells[1 : last+1] {
		t.joined = appendEscaped(append(t.joined, cellSeparator), cell)
	}
	return t.joined
}

// value is text for a tuple that is one cell of another, such as a list. What
// it has to join goes into scratch, and so outlives the next call.
func (t *tuple) value(scratch *[]byte) []byte {
	if len(t.cells) == 1 {
		cell := t.cells[0]
		t.cells = t.cells[:0]
		return cell
	}
	from := len(*scratch)
	*scratch = append(*scratch, t.text()...)
	return (*scratch)[from:]
}

func appendEscaped(dst, cell []byte) []byte {
	if bytes.IndexByte(cell, cellSeparator) >= 0 || bytes.Contains(cell, []byte(escapePicture[:2])) {
		cell = bytes.ReplaceAll(cell, []byte(escapePicture), []byte(escapePicture+escapePicture))
		cell = bytes.ReplaceAll(cell, []byte(separatorPicture), []byte(escapePicture+separatorPicture))
		cell = bytes.ReplaceAll(cell, []byte{cellSeparator}, []byte(separatorPicture))
	}
	return append(dst, cell...)
}
