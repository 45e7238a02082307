package xlsx

import (
	"slices"
	"strconv"
	"strings"
)

// moveShapes edits a sheet's drawings, and returns the ids of the VML shapes that go.
func (r *rewrite) moveShapes(s *sheetState) (gone map[string]bool) {
	gone = map[string]bool{}
	controls := r.controlFates(s)
	move := func(root *element) {
		root.prune(func(e *element) pruning {
			floating, isShape := shapeOf(e)
			if !isShape || s != r.own {
				return r.moveShown(e, s)
			}
			stays := r.moveShape(floating)
			// A control has a twin in the drawing, which LibreOffice anchors to A1.
			id := "s" + e.find("sp", "nvSpPr", "cNvPr").attr("id")
			if withControl, isTwin := controls[id]; isTwin && root.top().is("AlternateContent") {
				stays = withControl
			}
			if !stays {
				gone[floating.vmlID()] = true
				return discard
			}
			return r.moveShown(e, s)
		})
	}
	for _, name := range slices.Concat(r.linked(s.part, "drawing"), r.linked(s.part, "vmlDrawing")) {
		diagrams := r.linked(name, "diagramData")
		r.editEach(name, move)
		r.forgetDiagrams(name, diagrams)
	}
	for _, name := range r.linked(s.part, "ctrlProp") {
		r.edit(name, move)
	}
	return gone
}

// controlFates tells, by the id of its shape, whether each control or object with an anchor stays.
func (r *rewrite) controlFates(s *sheetState) map[string]bool {
	stays := map[string]bool{}
	for e := range s.frame.descendants() {
		if e.attr("shapeId") == "" {
			continue
		}
		for _, anchor := range shapesIn(e) {
			_, stays["s"+e.attr("shapeId")] = r.rowOfShape(anchor)
		}
	}
	return stays
}

// forgetDiagrams unlinks the drawn form of each SmartArt that has gone, which only its data names.
func (r *rewrite) forgetDiagrams(drawing string, before []string) {
	left := r.linked(drawing, "diagramData")
	drawn := map[string]bool{}
	for _, data := range before {
		if slices.Contains(left, data) {
			continue
		}
		for e := range r.read(data).descendants() {
			drawn[e.attr("relId")] = true
		}
	}
	r.unlink(drawing, func(l link) bool { return l.kind == "diagramDrawing" && drawn[l.id] })
}

// moveAnchors moves the shapes within an element, and reports whether all stay.
func (r *rewrite) moveAnchors(e *element) (stay bool) {
	stay = true
	for _, s := range shapesIn(e) {
		stay = r.moveShape(s) && stay
	}
	return stay
}

// rowOfShape returns the row, by its old number, that a shape will start in.
func (r *rewrite) rowOfShape(s shape) (row int, stays bool) {
	h, inherited := r.heirs[cellAt(s.column, s.top)]
	switch {
	case s.isNote():
		return r.rowOfNote(s.column, s.top)
	case s.isAboutSheet():
		return s.top, true
	case inherited:
		return h.row, true
	}
	return s.top, !r.shift.removes(r.owner(s.top))
}

// rowOfNote is rowOfShape for a note or comment. A cell has only one, so an heir's own comes first.
func (r *rewrite) rowOfNote(column, old int) (row int, stays bool) {
	if h, inherited := r.heirs[cellAt(column, old)]; inherited && !r.noted[cellAt(column, h.row)] {
		return h.row, true
	}
	return old, !r.shift.removes(old) && !r.shift.removes(r.owner(old))
}

// moveShape moves a shape with the row of its top corner, and reports whether it stays.
func (r *rewrite) moveShape(s shape) (stays bool) {
	row, stays := r.rowOfShape(s)
	down := r.shift.row(row) - s.top
	if down == 0 {
		return stays
	}
	data := s.find("ClientData")
	for _, e := range []*element{s.find("from", "row"), s.find("to", "row"), data.find("Row")} {
		e.setContent(strconv.Itoa(max(0, numberIn(e)+down)))
	}
	if corners := vmlCorners(data); corners != nil {
		fields := make([]string, len(corners))
		for i, n := range corners {
			if isRow := i%4 == 2; isRow {
				n = max(0, n+down)
			}
			fields[i] = strconv.Itoa(n)
		}
		data.find("Anchor").setContent(strings.Join(fields, ", "))
	}
	return stays
}

// moveShown moves the reference of a shape that shows or sets cells.
func (r *rewrite) moveShown(e *element, s *sheetState) pruning {
	switch e.name.Local {
	case "sp": // a text box may show a cell, and has a copy of its text
		_, total := r.moveText(e.attr("textlink"), s)
		if total.alters() {
			e.prune(func(e *element) pruning {
				if e.is("t") {
					e.setContent("")
				}
				return search
			})
		}
		if e.attr("textlink") != "" {
			e.set("textlink", r.moveOrDrop(e.attr("textlink"), s))
		}
	case "FmlaLink", "FmlaRange", "FmlaTxbx":
		e.setContent(r.moveOrDrop(e.content(), s))
		return discardIf(e.content() == "")
	case "FmlaPict":
		e.setContent(r.movePhotographed(e.content(), s))
	case "cameraTool":
		e.set("cellRange", r.movePhotographed(e.attr("cellRange"), s))
	}
	return r.moveReader(e, s)
}

// movePhotographed moves the range of a linked picture, which is stored as an image of those cells.
func (r *rewrite) movePhotographed(formula string, s *sheetState) string {
	text, total := r.moveList(formula, s)
	if total.alters() {
		r.fail(refusef("a linked picture on the sheet %q shows %s, with rows that are left out; remove the picture",
			s.name, formula))
	}
	return text
}
