package xlsx

import (
	"strconv"
	"strings"
)

// The size of a sheet.
const (
	lastRow    = 1 << 20
	lastColumn = 1 << 14
)

// A corner is one end of an area. A $ sign fixes its column or row when a
// formula is filled into other cells.
type corner struct {
	column, row           int // from 0 and from 1
	fixedColumn, fixedRow bool
}

// An area is a cell or a range: B7, $A$1:C9, A:A or 1:3.
type area struct {
	top, bottom corner
	isCell      bool // written without a colon
	allRows     bool // as in A:A
	allColumns  bool // as in 1:3
}

func cellAt(column, row int) area {
	at := corner{column: column, row: row}
	return area{top: at, bottom: at, isCell: true}
}

// parseCorner gives -1 for a column, and 0 for a row, that is left out.
func parseCorner(s string) (c corner, ok bool) {
	s, c.fixedColumn = strings.CutPrefix(s, "$")
	for s != "" && 'a' <= s[0]|0x20 && s[0]|0x20 <= 'z' && c.column <= lastColumn {
		c.column = c.column*26 + int(s[0]|0x20-'a') + 1
		s = s[1:]
	}
	c.column--
	if c.column < 0 {
		c.fixedRow = c.fixedColumn
	} else {
		s, c.fixedRow = strings.CutPrefix(s, "$")
	}
	if s == "" {
		return c, c.column >= 0 && c.column < lastColumn
	}
	row, err := strconv.ParseUint(s, 10, 25) // some exporters overfill a sheet
	c.row = int(row)
	return c, err == nil && row > 0 && c.column < lastColumn
}

func parseArea(s string) (a area, ok bool) {
	first, second, isRange := strings.Cut(s, ":")
	a.top, ok = parseCorner(first)
	if !ok || !isRange {
		a.bottom, a.isCell = a.top, true
		return a, ok && a.top.column >= 0 && a.top.row > 0
	}
	a.bottom, ok = parseCorner(second)
	a.allRows, a.allColumns = a.top.row == 0, a.top.column < 0
	if !ok || a.allRows != (a.bottom.row == 0) || a.allColumns != (a.bottom.column < 0) {
		return a, false
	}
	if a.allRows {
		a.top.row, a.bottom.row = 1, lastRow
		a.top.fixedRow, a.bottom.fixedRow = true, true
	}
	if a.allColumns {
		a.top.column, a.bottom.column = 0, lastColumn-1
		a.top.fixedColumn, a.bottom.fixedColumn = true, true
	}
	return a.upright(), true
}

// parseAreas reads a list with spaces between. It leaves out what is no area.
func parseAreas(list string) (areas []area) {
	for field := range strings.FieldsSeq(list) {
		if a, ok := parseArea(field); ok {
			areas = append(areas, a)
		}
	}
	return areas
}

func spellAreas(areas []area) string {
	fields := make([]string, len(areas))
	for i, a := range areas {
		fields[i] = a.String()
	}
	return strings.Join(fields, " ")
}

// letters names a column.
func letters(column int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if column < 0 {
		return ""
	}
	return letters(column/26-1) + alphabet[column%26:][:1]
}

// upright puts the corners in order, as a spreadsheet does with B9:A1.
func (a area) upright() area {
	top, bottom := &a.top, &a.bottom
	if top.row > bottom.row {
		top.row, bottom.row = bottom.row, top.row
		top.fixedRow, bottom.fixedRow = bottom.fixedRow, top.fixedRow
	}
	if top.column > bottom.column {
		top.column, bottom.column = bottom.column, top.column
		top.fixedColumn, bottom.fixedColumn = bottom.fixedColumn, top.fixedColumn
	}
	return a
}

func (a area) String() string {
	if a.isCell {
		return a.spell(a.top)
	}
	return a.spell(a.top) + ":" + a.spell(a.bottom)
}

func (a area) spell(c corner) string {
	column, row := letters(c.column), strconv.Itoa(c.row)
	if c.fixedColumn {
		column = "$" + column
	}
	if c.fixedRow {
		row = "$" + row
	}
	switch {
	case a.allRows:
		return column
	case a.allColumns:
		return row
	}
	return column + row
}

// filled returns the area as it reads in a formula that is filled so many cells
// to the right and down. Past an edge of the sheet it wraps around.
func (a area) filled(right, down int) area {
	for _, c := range [...]*corner{&a.top, &a.bottom} {
		if !c.fixedColumn {
			c.column = (c.column + right) & (lastColumn - 1)
		}
		if !c.fixedRow && down != 0 {
			c.row = (c.row+down-1)&(lastRow-1) + 1
		}
	}
	return a.upright()
}

func (a area) overlaps(b area) bool {
	return a.top.row <= b.bottom.row && b.top.row <= a.bottom.row &&
		a.top.column <= b.bottom.column && b.top.column <= a.bottom.column
}

func (a area) hasFixedRows() bool { return a.top.fixedRow && a.bottom.fixedRow }

// around returns the least area that has all the given ones, of which there must be some.
func around(areas []area) area {
	all := area{top: areas[0].top, bottom: areas[0].bottom}
	for _, a := range areas {
		all.top.column, all.top.row = min(all.top.column, a.top.column), min(all.top.row, a.top.row)
		all.bottom.column, all.bottom.row = max(all.bottom.column, a.bottom.column), max(all.bottom.row, a.bottom.row)
	}
	return all
}
