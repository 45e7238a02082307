package xlsx

import (
	"github.com/klauspost/compress/zip"

	"github.com/neardup/neardup/internal/base/option"
)

// addColumns writes the sheet with its new cells, when no row is removed.
func (r *rewrite) addColumns(out *zip.Writer) error {
	r.readOwnFrame()
	if r.err != nil {
		return r.err
	}
	return r.writeSheet(out, r.own)
}

// widen finds the first column that is free from the header down, and stretches
// the sheet's stated size and its filter over the new ones.
func (r *rewrite) widen() error {
	sheet := r.own.frame.find("worksheet")
	r.freeColumn = r.Width
	for _, merge := range sheet.find("mergeCells").all("mergeCell") {
		if merged, ok := parseArea(merge.attr("ref")); ok && merged.bottom.row >= r.FirstRow {
			r.freeColumn = max(r.freeColumn, merged.bottom.column+1)
		}
	}
	last := r.freeColumn + r.Columns - 1
	if last >= lastColumn {
		return refusef("the sheet has no room for %d more columns; remove some", r.Columns)
	}
	// Sorting by a filter that ended short would part rows from their new cells.
	for _, e := range []*element{sheet.find("dimension"), sheet.find("autoFilter")} {
		if a, ok := parseArea(e.attr("ref")); ok && a.bottom.column <= last {
			a.bottom.column, a.isCell = last, false
			e.set("ref", a.String())
		}
	}
	return nil
}

// addCells puts string cells into a row, from the given column on.
func addCells(row *element, number, column int, values []string) error {
	row.set("spans", "")
	for k, value := range values {
		if overfills(value) {
			return refusef("a value for row %d is longer than the 32,767 characters of a cell; "+
				"choose a shorter %s", number, option.ID)
		}
		if value == "" {
			continue
		}
		text := row.like("t", &element{text: escape(value)})
		text.set("xml:space", "preserve")
		c := row.like("c", row.like("is", text))
		c.set("r", cellAt(column+k, number).String())
		c.set("t", "inlineStr")
		put(row, c)
	}
	return nil
}
