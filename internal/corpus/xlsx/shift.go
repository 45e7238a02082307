package xlsx

import (
	"slices"
	"strconv"
	"strings"
)

// A shift is the ascending numbers of the rows to remove.
type shift []int

// row returns a row's new number, which for a removed one is the next row's.
func (s shift) row(old int) (number int, removed bool) {
	before, removed := slices.BinarySearch(s, old)
	return old - before, removed
}

// area moves a cell or range. It returns "" if none of its rows is left.
func (s shift) area(ref string) string {
	top, bottom, ok := parseRange(ref)
	if !ok {
		return ref
	}
	top.row, _ = s.row(top.row)
	if bottom.row != lastRow { // which means the whole column
		next, _ := s.row(bottom.row + 1)
		bottom.row = next - 1
	}
	switch {
	case bottom.row < top.row:
		return ""
	case !strings.Contains(ref, ":"):
		return top.String()
	}
	return top.String() + ":" + bottom.String()
}

// formula moves a formula's references to its own sheet, and reports whether
// there are some and they all lie in the given row.
func (s shift) formula(text string, row int) (moved string, local bool) {
	var out strings.Builder
	own, other := 0, 0
	for text != "" {
		size := strings.IndexAny(text, " \n\"'[](){},;+-*/^&=<>%")
		if size < 0 {
			size = len(text)
		} else if size == 0 {
			size = 1
			if i := strings.IndexByte(`"'[`, text[0]); i >= 0 { // a string, sheet name or table column
				size += strings.IndexByte(text[1:], `"']`[i]) + 1
			}
		}
		word := text[:size]
		text = text[size:]
		if top, bottom, ok := parseRange(word); ok && !strings.HasPrefix(text, "(") {
			if top.row == row && bottom.row == row {
				own++
			} else {
				other++
			}
			if word = s.area(word); word == "" {
				word = "#REF!"
			}
		}
		out.WriteString(word)
	}
	return out.String(), own > 0 && other == 0
}

// move adjusts whatever under e is tied to cells: merges, links, filters,
// rules, comments and pictures. It reports whether e is now tied to nothing.
func (s shift) move(e *element) (gone bool) {
	for _, name := range [...]string{"ref", "sqref"} {
		if refs := strings.Fields(e.attr(name)); len(refs) > 0 {
			for i := range refs {
				refs[i] = s.area(refs[i])
			}
			refs = slices.DeleteFunc(refs, func(ref string) bool { return ref == "" })
			e.set(name, strings.Join(refs, " "))
			if len(refs) == 0 || e.is("mergeCell") && isOneCell(refs[0]) {
				return true
			}
		}
	}
	switch e.name.Local {
	case "sheetViews": // frozen panes and the selection stay where they are
		return false
	case "formula", "formula1", "formula2":
		text, _ := s.formula(e.content(), 0)
		e.setContent(text)
	case "oneCellAnchor", "twoCellAnchor":
		return s.moveAnchor(e)
	}
	before := len(e.children)
	e.remove(s.move)
	if len(e.children) == before {
		return false
	}
	e.set("count", "")
	// These must not be empty.
	return (e.is("mergeCells") || e.is("hyperlinks") || e.is("dataValidations") || e.is("ignoredErrors") || e.is("protectedRanges")) &&
		!slices.ContainsFunc(e.children, func(child *element) bool { return child.name.Local != "" })
}

// moveTable is move for a table's part. Excel refuses a table that is only a
// header, so one empty row stays in it.
func (s shift) moveTable(root *element) {
	s.move(root)
	table := root.find("table")
	if top, bottom, ok := parseRange(table.attr("ref")); ok && top.row == bottom.row && table.attr("headerRowCount") != "0" {
		ref := top.String() + ":" + address{bottom.letters, bottom.row + 1}.String()
		table.set("ref", ref)
		table.find("autoFilter").set("ref", ref)
	}
}

// moveAnchor moves a picture with the row of its top corner. Anchors count rows
// from 0.
func (s shift) moveAnchor(e *element) (gone bool) {
	top, _ := strconv.Atoi(e.find("from", "row").content())
	number, removed := s.row(top + 1)
	for _, corner := range []*element{e.find("from", "row"), e.find("to", "row")} {
		row, _ := strconv.Atoi(corner.content())
		corner.setContent(strconv.Itoa(row + number - (top + 1)))
	}
	// A chart is about the sheet, not about the row under its corner.
	return removed && e.find("pic").is("pic")
}
