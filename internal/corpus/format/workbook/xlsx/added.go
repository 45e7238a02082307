package xlsx

import (
	"slices"
	"strconv"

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
	for column := r.freeColumn; column <= last; column++ {
		showColumn(sheet, column+1)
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

// showColumn gives a hidden column, counted from 1, an entry of its own that shows it.
func showColumn(sheet *element, number int) {
	list := sheet.find("cols")
	at := slices.IndexFunc(list.children, func(e *element) bool { return e.number("max") >= number })
	if at < 0 {
		at = len(list.children)
	}
	if at == len(list.children) || list.children[at].number("min") > number {
		if !isZero(sheet.find("sheetFormatPr").attr("defaultColWidth")) {
			return
		}
		if sheet.child("cols") == nil {
			list.name = sheet.like("cols").name
			sheet.children = slices.Insert(sheet.children, slices.Index(sheet.children, sheet.child("sheetData")), list)
		}
		list.children = slices.Insert(list.children, at, columnsLike(sheet.like("col"), number, number))
	} else if old := list.children[at]; !old.isSet("hidden") && !isZero(old.attr("width")) {
		return
	}
	old := list.children[at]
	shown := columnsLike(old, number, number)
	shown.set("hidden", "")
	shown.set("width", "12")
	shown.set("customWidth", "1")
	pieces := slices.DeleteFunc(
		[]*element{columnsLike(old, old.number("min"), number-1), shown, columnsLike(old, number+1, old.number("max"))},
		func(e *element) bool { return e.number("min") > e.number("max") })
	list.children = slices.Replace(list.children, at, at+1, pieces...)
}

func columnsLike(model *element, first, last int) *element {
	e := model.clone()
	e.set("min", strconv.Itoa(first))
	e.set("max", strconv.Itoa(last))
	return e
}

func isZero(width string) bool {
	x, err := strconv.ParseFloat(width, 64)
	return err == nil && x == 0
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
