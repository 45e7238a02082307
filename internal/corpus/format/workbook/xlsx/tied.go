package xlsx

import (
	"slices"
	"strconv"
	"strings"
)

// moveAttached moves all that sheets have besides their cells.
func (r *rewrite) moveAttached() {
	r.moveComments()
	for _, s := range r.sheets {
		goneShapes := r.moveShapes(s)
		goneTables := r.moveTables(s)
		changed := r.changeTree(s.part, s.frame, func(root *element) {
			r.moveRules(root, s)
			root.prune(func(e *element) pruning { return r.moveReader(e, s) })
			if s != r.own {
				return
			}
			root.prune(func(e *element) pruning {
				switch e.name.Local {
				case "tablePart":
					return discardIf(goneTables[e.attr("id")])
				case "oleObject", "control":
					return discardIf(goneShapes["s"+e.attr("shapeId")] || !r.moveAnchors(e))
				}
				return r.moveTied(e)
			})
		})
		s.changed = s.changed || changed
	}
}

// moveReader moves the references of a link, sparkline or control, which may be on any sheet.
func (r *rewrite) moveReader(e *element, s *sheetState) pruning {
	switch e.name.Local {
	case "hyperlink":
		place := e.attr("location")
		if e.attr("id") == "" && place != "" {
			e.set("location", r.moveJump(place, s))
		}
	case "sparkline", "sparklineGroup":
		f := e.child("f")
		if f == nil {
			break
		}
		text, total := r.moveText(f.content(), s)
		f.setContent(text)
		if total.has(breaks) {
			return discard
		}
	case "controlPr", "formControlPr":
		for _, name := range [...]string{"linkedCell", "listFillRange", "fmlaLink", "fmlaRange", "fmlaTxbx"} {
			e.set(name, r.moveOrDrop(e.attr(name), s))
		}
	case "dataRef": // a source of consolidated data
		if strings.EqualFold(e.attr("sheet"), r.own.name) {
			r.moveAreas(e, "ref")
		}
	}
	return search
}

// moveOrDrop returns "" for a formula that breaks.
func (r *rewrite) moveOrDrop(formula string, on *sheetState) string {
	text, total := r.moveText(formula, on)
	if total.has(breaks) {
		return ""
	}
	return text
}

// moveTied moves an element that is tied to cells of the edited sheet, such as
// a merged range, link or filter. It goes if all its cells do.
func (r *rewrite) moveTied(e *element) pruning {
	switch e.name.Local {
	case "sheetViews", "pane", "selection", "colBreaks": // frozen panes stay where they are
		return keep
	case "conditionalFormatting", "dataValidation", "dataRef": // moved already
		return keep
	case "brk": // which follows the row of that number
		e.set("id", strconv.Itoa(r.shift.row(e.number("id")+1)-1))
		return keep
	case "rowBreaks":
		r.thinBreaks(e)
	case "filter":
		return discardIf(r.isRemovedText(e.attr("val")))
	case "customFilter": // a number to be above or below is a limit, not a copy
		_, err := strconv.ParseFloat(e.attr("val"), 64)
		isLimit := err == nil && strings.Contains(e.attr("operator"), "Than")
		return discardIf(!isLimit && r.isRemovedText(strings.Trim(e.attr("val"), "*")))
	case "top10": // which notes the last value that made it
		if r.isRemovedText(e.attr("filterVal")) {
			e.set("filterVal", "")
		}
	case "hyperlink":
		at, _ := parseArea(e.attr("ref"))
		if h, ok := r.heirs[at]; ok {
			e.set("ref", cellAt(at.top.column, h.row).String())
		}
		if at.top.row > 0 && r.isHeirless(at) {
			return discard
		}
	}
	if list := e.child("sqref"); list != nil {
		moved := r.shift.areas(parseAreas(list.content()))
		list.setContent(spellAreas(moved))
		return discardIf(len(moved) == 0)
	}
	for _, name := range [...]string{"ref", "sqref", "r", "sourceRef"} {
		if !r.moveAreas(e, name) {
			return discard
		}
	}
	if merged, _ := parseArea(e.attr("ref")); e.is("mergeCell") && merged.top == merged.bottom {
		return discard
	}
	return search
}

// moveAreas moves those in an attribute, and reports false if it had some and all are gone.
func (r *rewrite) moveAreas(e *element, attr string) (left bool) {
	areas := parseAreas(e.attr(attr))
	if len(areas) == 0 {
		return true
	}
	moved := r.shift.areas(areas)
	e.set(attr, spellAreas(moved))
	return len(moved) > 0
}

// thinBreaks removes the page breaks that would end a page without rows.
func (r *rewrite) thinBreaks(breaks *element) {
	above := 0
	breaks.prune(func(e *element) pruning {
		pageEnd := r.shift.row(e.number("id")+1) - 1
		isEmpty := pageEnd == above
		above = pageEnd
		return discardIf(isEmpty)
	})
}

// isRemovedText reports whether a text, which a filter names, is only in removed rows.
func (r *rewrite) isRemovedText(text string) bool {
	text = strings.ToLower(unescape(text)) // as filters ignore case
	if r.removedTexts != nil {
		return r.removedTexts[text]
	}
	r.removedTexts = map[string]bool{}
	for _, row := range r.ownCells() {
		for _, c := range row.Cells {
			value := strings.ToLower(c.Value)
			onlyRemoved, seen := r.removedTexts[value]
			_, inherited := r.heirs[cellAt(c.Column, row.Number)]
			r.removedTexts[value] = r.shift.removes(row.Number) && !inherited && (onlyRemoved || !seen)
		}
	}
	return r.removedTexts[text]
}

// ownCells reads the edited sheet's cells again, which few workbooks call for.
func (r *rewrite) ownCells() []Row {
	sheet, _, err := r.book.scan(r.ctx, r.own.part, r.threads, r.book.readCells)
	r.fail(err)
	return sheet.rows
}

func (r *rewrite) moveComments() {
	parts := slices.Concat(r.linked(r.own.part, "comments"), r.linked(r.own.part, "threadedComment"))
	r.noted = map[area]bool{}
	for _, name := range parts {
		r.edit(name, func(root *element) {
			for e := range root.descendants() {
				if at, ok := parseArea(e.attr("ref")); ok {
					r.noted[cellAt(at.top.column, at.top.row)] = true
				}
			}
			root.prune(r.moveComment)
			r.moveAnchors(root)
			forgetAuthors(root.find("comments"))
		})
	}
}

func (r *rewrite) moveComment(e *element) pruning {
	at, ok := parseArea(e.attr("ref"))
	if !ok {
		return search
	}
	row, stays := r.rowOfNote(at.top.column, at.top.row)
	e.set("ref", cellAt(at.top.column, r.shift.row(row)).String())
	return discardIf(!stays)
}
