package xlsx

import (
	"slices"
	"strconv"
	"strings"
)

// A nameKey is a defined name or a table's name, in lower case.
type nameKey struct {
	name  string
	scope *sheetState // nil for the whole workbook
}

// A definition is what a name stands for: a formula, or else a table's cells.
type definition struct {
	formula string
	table   area
	sheet   *sheetState
	effect  effect
}

// keyOf reports false for a name that belongs to a sheet without cells.
func (r *rewrite) keyOf(name *element) (key nameKey, ok bool) {
	key.name = strings.ToLower(name.attr("name"))
	if name.attr("localSheetId") == "" {
		return key, true
	}
	for _, s := range r.sheets {
		if strconv.Itoa(s.tab) == name.attr("localSheetId") {
			key.scope = s
		}
	}
	return key, key.scope != nil
}

func (r *rewrite) readNames() {
	r.names = map[nameKey]*definition{}
	for _, e := range r.read(r.book.main).find("workbook", "definedNames").all("definedName") {
		if key, ok := r.keyOf(e); ok {
			r.names[key] = &definition{formula: e.content(), sheet: key.scope}
		}
	}
	for _, s := range r.sheets {
		for _, name := range r.linked(s.part, "table") {
			table := r.read(name).find("table")
			cells, ok := parseArea(table.attr("ref"))
			if !ok {
				continue
			}
			d := &definition{table: cells, sheet: s}
			if s == r.own && r.losesTable(table) {
				d.effect = breaks
			}
			r.names[nameKey{name: strings.ToLower(table.attr("displayName"))}] = d
		}
	}
}

// nameEffect returns the effect on a formula of one name in it.
func (r *rewrite) nameEffect(t token, at site) effect {
	if t.prefix != "" && sheetName(t) != "" && r.sheetsOf(t, at) == nil { // in another file, so it may be a range
		return spans
	}
	if len(r.names) == 0 {
		return 0
	}
	name, columns, _ := strings.Cut(strings.ToLower(t.text), "[")
	d := r.names[nameKey{name: name}]
	for _, s := range r.sheetsOf(t, at) {
		if local := r.names[nameKey{name, s}]; local != nil {
			d = local
		}
	}
	inOwnRow := strings.HasPrefix(columns, "@") || strings.Contains(columns, "#this row]")
	switch {
	case d == nil && name == "" && !inOwnRow && at.sheet == r.own: // a column of the table that it is in
		return changes
	case d == nil:
		return 0
	case d.table == area{}:
		return d.effect
	}
	if !inOwnRow {
		return d.effect | r.areaEffect(d.sheet, d.table) | spanOf(d.sheet == r.own)
	}
	cells := d.table
	if at.row != 0 {
		cells.top.row, cells.bottom.row = at.row, at.row
	}
	total := d.effect | r.areaEffect(d.sheet, cells)
	if d.sheet != at.sheet || at.row == 0 { // the table's rows do not move with the formula
		total |= asksRow
	}
	if d.sheet != r.own {
		total |= pairs
	}
	return total
}

// moveName returns a defined name's new formula.
func (r *rewrite) moveName(name, formula string, scope *sheetState) (string, effect) {
	if strings.HasPrefix(name, "_xlnm.") {
		return r.moveList(formula, scope)
	}
	// A row without a $ counts from the cell that uses the name, so it stays as it is.
	tokens := tokenize(formula)
	var total effect
	for i, t := range tokens {
		if t.kind == referenceToken && !t.area.hasFixedRows() {
			total |= asksRow | reaches | r.nearness(t, site{sheet: scope})
			if !r.isOnOwn(t) {
				total |= pairs
			}
			tokens[i].kind = symbolToken
		}
	}
	total |= r.move(tokens, site{sheet: scope})
	return join(tokens), total
}

func (r *rewrite) nearness(t token, at site) (total effect) {
	for _, s := range r.sheetsOf(t, at) {
		total |= r.areaEffect(s, t.area) & nearChange
	}
	return total
}

// moveList moves a list of areas, such as those to print. It breaks only if none is left.
func (r *rewrite) moveList(formula string, on *sheetState) (string, effect) {
	tokens := tokenize(formula)
	var (
		left  []string
		total effect
	)
	for i, t := range tokens {
		if t.kind != referenceToken && t.text != "," && t.text != "(" && t.text != ")" {
			return r.moveText(formula, on)
		}
		if t.kind != referenceToken {
			continue
		}
		one := r.moveReference(&tokens[i], site{sheet: on}, false)
		total |= one &^ breaks
		if !one.has(breaks) {
			left = append(left, join(tokens[i:i+1]))
		}
	}
	switch {
	case len(left) == 0 && formula != "":
		return formula, total | breaks
	case strings.HasPrefix(formula, "("):
		return "(" + strings.Join(left, ",") + ")", total
	}
	return strings.Join(left, ","), total
}

// moveNames moves the defined names, and removes those whose cells are gone.
func (r *rewrite) moveNames() {
	r.edit(r.book.main, func(root *element) {
		root.prune(func(e *element) pruning {
			if !e.is("definedName") {
				return search
			}
			key, _ := r.keyOf(e)
			text, total := r.moveName(key.name, e.content(), key.scope)
			if strings.HasPrefix(key.name, "_xlcn.") && total.alters() {
				r.fail(refusef("its data model has a copy of the rows that are left out; remove the model"))
			}
			e.setContent(text)
			return discardIf(total.has(breaks))
		})
	})
}

// tableBody returns the cells of a table without its header and totals.
func tableBody(table *element) area {
	body, _ := parseArea(table.attr("ref"))
	if table.attr("headerRowCount") != "0" {
		body.top.row++
	}
	body.bottom.row -= table.number("totalsRowCount")
	return body
}

// losesTable reports whether a table turns into plain cells. It needs its header,
// and one row below that, which may be an empty one at the end of the sheet.
func (r *rewrite) losesTable(table *element) bool {
	whole, ok := parseArea(table.attr("ref"))
	if !ok {
		return false
	}
	body := tableBody(table)
	hasHeader := body.top.row > whole.top.row
	if hasHeader && r.shift.removes(whole.top.row) {
		return true
	}
	if _, left := r.shift.area(body); left {
		return false
	}
	isKeptBelow := func(row int) bool { return row > body.bottom.row && !r.shift.removes(row) }
	return !hasHeader || slices.ContainsFunc(r.valued, isKeptBelow)
}

// moveTables moves a sheet's tables, and returns the ids of the links to those that go.
func (r *rewrite) moveTables(s *sheetState) (gone map[string]bool) {
	gone = map[string]bool{}
	for _, l := range r.linksFrom(s.part) {
		if l.kind != "table" {
			continue
		}
		r.edit(l.part, func(root *element) {
			gone[l.id] = s == r.own && r.losesTable(root.find("table"))
			if !gone[l.id] {
				r.moveTable(root.find("table"), s)
			}
		})
	}
	return gone
}

func (r *rewrite) moveTable(table *element, s *sheetState) {
	body := tableBody(table)
	table.prune(func(e *element) pruning {
		if !e.is("calculatedColumnFormula") && !e.is("totalsRowFormula") {
			return search
		}
		// This is only the pattern for new rows; each cell has its own formula.
		text, total := r.moveRuleFormula(e.content(), s, body, body)
		e.setContent(text)
		return discardIf(total.has(breaks))
	})
	whole, ok := parseArea(table.attr("ref"))
	if s != r.own || !ok {
		return
	}
	if whole.bottom.row > body.bottom.row && r.shift.removes(whole.bottom.row) {
		table.set("totalsRowCount", "")
		for _, column := range table.find("tableColumns").all("tableColumn") {
			column.set("totalsRowLabel", "")
		}
	}
	table.prune(r.moveTied)
	whole, _ = r.shift.area(whole)
	if _, left := r.shift.area(body); !left {
		whole.bottom.row, whole.isCell = whole.top.row+1, false
		table.find("autoFilter").set("ref", whole.String())
	}
	table.set("ref", whole.String())
}
