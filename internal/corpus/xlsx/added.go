package xlsx

import (
	"encoding/xml"
	"fmt"
)

// widen returns the first column that is free from the given row down, and
// stretches the sheet's stated size and its filter over n more.
func (g *Grid) widen(sheet *element, firstRow, n int) (free int, err error) {
	free = g.Width
	for _, merge := range sheet.find("mergeCells").all("mergeCell") {
		if _, bottom, ok := parseRange(merge.attr("ref")); ok && bottom.row >= firstRow {
			free = max(free, bottom.column()+1)
		}
	}
	if free+n > lastColumn {
		return 0, fmt.Errorf("the sheet has no room for %d more columns; remove some", n)
	}
	// Sorting by a filter that ended short would part rows from their new cells.
	for _, e := range []*element{sheet.find("dimension"), sheet.find("autoFilter")} {
		if top, bottom, ok := parseRange(e.attr("ref")); ok && bottom.column() < free+n {
			e.set("ref", top.String()+":"+address{letters(free + n - 1), bottom.row}.String())
		}
	}
	return free, nil
}

// addCells puts string cells into a row, from the given column on.
func addCells(row *element, number, column int, values []string) error {
	named := func(name string, children ...*element) *element {
		return &element{name: xml.Name{Space: row.name.Space, Local: name}, children: children}
	}
	row.set("spans", "")
	for k, value := range values {
		if overfills(value) {
			return fmt.Errorf("a value for row %d is longer than the 32,767 characters of a cell; choose a shorter --id", number)
		} else if value == "" {
			continue
		}
		text := named("t", &element{text: escape(value)})
		text.set("xml:space", "preserve")
		c := named("c", named("is", text))
		c.set("r", address{letters(column + k), number}.String())
		c.set("t", "inlineStr")
		put(row, c)
	}
	return nil
}
