package xlsx

import (
	"slices"
	"strings"
)

// The formulas of a workbook are of two sorts. One in a record belongs to that
// record, whose values must not change: if its result would, the result takes its
// place. All others are live: they stay formulas, and if the result would change,
// it is stale. A stale result is removed, as it may tell of a removed row.

// A sheetState is a sheet, and what a rewrite has found out about it.
type sheetState struct {
	outline
	name string
	tab  int // its place among all sheets, from 0

	frame   *element // the XML around the rows
	changed bool

	pivots  []*formula   // each reads its source and spreads over its table
	stale   map[int]area // by column, around all cells whose results are stale
	cleared []area       // cells that a stale array or pivot table has filled
}

func (s *sheetState) isStale(a area) bool {
	if a.top.column == a.bottom.column {
		return s.stale[a.top.column].overlaps(a)
	}
	for _, stale := range s.stale {
		if stale.overlaps(a) {
			return true
		}
	}
	return false
}

// markStale reports whether that is news.
func (s *sheetState) markStale(a area) (grew bool) {
	if s.stale == nil {
		s.stale = map[int]area{}
	}
	for column := a.top.column; column <= a.bottom.column; column++ {
		strip := area{top: corner{column: column, row: a.top.row}, bottom: corner{column: column, row: a.bottom.row}}
		old, had := s.stale[column]
		if had {
			strip = around([]area{old, strip})
		}
		s.stale[column] = strip
		grew = grew || strip != old
	}
	return grew
}

// readSheets finds the formulas of the other sheets.
func (r *rewrite) readSheets() {
	noCells := func(*element) ([]Cell, error) { return nil, nil }
	for _, tab := range r.book.tabs {
		s := r.own
		switch {
		case slices.ContainsFunc(r.sheets, func(s *sheetState) bool { return s.part == tab.part }):
			continue
		case tab.part == r.own.part:
			r.readOwnFrame()
		case r.book.parts[tab.part] == nil:
			continue
		default:
			found, frame, err := r.book.scan(r.ctx, tab.part, r.threads, noCells)
			r.fail(err)
			s = &sheetState{outline: found, name: tab.Name, frame: frame}
		}
		s.tab = tab.place
		r.sheets = append(r.sheets, s)
	}
}

func (r *rewrite) readOwnFrame() {
	frame, err := parse(r.frame)
	r.fail(err)
	r.own.frame, r.own.changed = frame, true
}

func (r *rewrite) isLive(s *sheetState, f *formula) bool {
	return s != r.own || f.pending || f.cells().bottom.row < r.FirstRow
}

// moveFormula returns a cell's formula as it will be.
func (r *rewrite) moveFormula(s *sheetState, f *formula) (text string, total effect) {
	tokens := f.tokens()
	total = f.inCell(r.move(tokens, site{s, f.row}))
	switch {
	case f.isDataTable: // which names its inputs outside of the formula
		total |= reaches | r.areaEffect(s, f.cells())
	case f.text == "" && (f.isShared || !r.isLive(s, f)): // it has no master, or may lose that of its array
		total |= changes
	}
	if s == r.own && r.shift.touches(f.cells()) {
		total |= breaks
	}
	return join(tokens), total
}

// findStale follows the changes from formula to formula, until no more are found.
func (r *rewrite) findStale() {
	// A chain that zigzags takes a pass for each link. From this pass on, one
	// stale cell stands for its whole column, which soon ends the search.
	const impatientPass = 16
	for pass, grew := 0, true; grew && r.err == nil; pass++ {
		r.fail(r.ctx.Err())
		grew = r.findStaleNames()
		for _, s := range r.sheets {
			grew = r.findStaleCells(s, pass >= impatientPass) || grew
		}
	}
	for _, s := range r.sheets {
		r.settle(s)
	}
}

// findStaleNames goes on to the end, so that the order of the names does not matter.
func (r *rewrite) findStaleNames() (grew bool) {
	for again := true; again; {
		again = false
		for key, d := range r.names {
			_, total := r.moveName(key.name, d.formula, d.sheet)
			if !d.effect.has(total) {
				d.effect |= total
				grew, again = true, true
			}
		}
	}
	return grew
}

// eachLive visits the live formulas in the rows that stay, and the pivot tables.
func (r *rewrite) eachLive(s *sheetState, visit func(f *formula, text string, total effect)) {
	for _, formulas := range [][]*formula{s.formulas, s.pivots} {
		for _, f := range formulas {
			_, left := r.shift.area(f.cells())
			if r.isLive(s, f) && (left || s != r.own) {
				text, total := r.moveFormula(s, f)
				visit(f, text, total)
			}
		}
	}
}

func (r *rewrite) findStaleCells(s *sheetState, wholeColumns bool) (grew bool) {
	r.eachLive(s, func(f *formula, _ string, total effect) {
		if !total.alters() {
			return
		}
		cells := f.cells()
		if wholeColumns {
			cells.top.row, cells.bottom.row = 1, lastRow
		}
		grew = s.markStale(cells) || grew
	})
	return grew
}

// settle notes whether a sheet's cells change, and refuses a live formula that breaks.
func (r *rewrite) settle(s *sheetState) {
	r.eachLive(s, func(f *formula, text string, total effect) {
		s.changed = s.changed || total.alters() || text != join(f.tokens())
		isRecord := s == r.own && f.cells().bottom.row >= r.FirstRow
		if total.alters() && !isRecord && !f.cells().isCell {
			s.cleared = append(s.cleared, f.cells())
		}
		switch {
		case isRecord && total.has(pairs) && r.shift.row(f.row) != f.row:
			r.fail(refusef("the formula in %s would read another row of another sheet once it moves up, %s",
				s.place(f), saveResults))
		case !total.has(breaks):
		case isRecord:
			r.fail(refusef("the formula in %s needs a row that is left out, %s", s.place(f), saveResults))
		case !r.Extract:
			r.fail(refusef("the formula in %s needs a row that is left out; %s", s.place(f), pasteValues))
		}
	})
}

const (
	pasteValues = "replace it with its value, or remove it"
	saveResults = "and has no stored result; open the workbook in a spreadsheet and save it"
)

func (s *sheetState) place(f *formula) string {
	return prefixOf(s.name) + cellAt(f.column, f.row).String()
}

// editFormula moves the formula of a cell, or puts its result in its place.
func (r *rewrite) editFormula(s *sheetState, c *element, f *formula) error {
	e := c.child("f")
	text, total := r.moveFormula(s, f)
	live := r.isLive(s, f)
	switch {
	case !total.alters():
	case live:
		clearValue(c)
		if total.has(breaks) || f.isShared && text == "" {
			clearFormula(c)
		}
	case pictureID(c.find("v").content()) != "": // one that was looked up, and shows only as a formula
		text = "_xlfn." + strings.TrimPrefix(strings.TrimPrefix(c.find("v").content(), "="), "_xlfn.")
		e.attrs = nil
		c.set("cm", "")
	case holdsAddress(f, c):
		return refusef("the link or picture in %s is worked out from other rows or from its row's number, "+
			"and would change; write its address out", s.place(f))
	default:
		clearFormula(c)
	}
	e.setContent(text)
	if f.isShared { // its master may be gone, and the rows are no longer alike
		e.set("t", "")
		e.set("si", "")
		e.set("ref", "")
	}
	if s == r.own {
		r.moveAreas(e, "ref")
	}
	return nil
}

// holdsAddress reports whether a formula gives more than the result that is stored.
func holdsAddress(f *formula, c *element) bool {
	return c.find("v").content() != "" && slices.ContainsFunc(f.tokens(), func(t token) bool {
		return t.function() == "HYPERLINK" || t.function() == "IMAGE" && c.attr("vm") == ""
	})
}

func clearFormula(c *element) {
	c.remove(func(e *element) bool { return e.is("f") })
	c.set("cm", "") // marks a formula that spills
}

func clearValue(c *element) {
	c.remove(func(e *element) bool { return e.is("v") || e.is("is") })
	c.set("t", "")
	c.set("vm", "")
}
