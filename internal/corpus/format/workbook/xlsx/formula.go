package xlsx

import (
	"cmp"
	"slices"
	"strings"
)

// A formula is that of one cell.
type formula struct {
	column, row int
	text        string
	ref         string   // the cells that an array fills, or the number of a shared formula's group
	master      *formula // of a shared formula, the one that has its text

	isShared, isArray, isDataTable, pending bool
}

func (w *Workbook) formulasOf(row *element) []*formula {
	var found []*formula
	for column, c := range cells(row) {
		f := c.child("f")
		if f == nil {
			continue
		}
		one := &formula{column: column, text: f.content(), pending: w.isPending(c), ref: f.attr("ref")}
		one.isShared, one.isDataTable = f.attr("t") == "shared", f.attr("t") == "dataTable"
		one.isArray = f.attr("t") == "array"
		if one.isShared {
			one.ref = f.attr("si")
		}
		found = append(found, one)
	}
	return found
}

// shareTexts gives the cells of shared formulas the text of their group.
func shareTexts(formulas []*formula) {
	masters := map[string]*formula{}
	for _, f := range slices.Backward(formulas) {
		if f.isShared && f.text != "" {
			masters[f.ref] = f
		}
	}
	for _, f := range formulas {
		switch {
		case !f.isShared:
		case f.text != "": // a group's number may be used again
			masters[f.ref] = f
		case masters[f.ref] != nil:
			f.master = masters[f.ref]
			f.text = f.master.text
		}
	}
}

func byPlace(a, b *formula) int { return cmp.Or(a.row-b.row, a.column-b.column) }

// formulaAt must only be asked for a cell that has one.
func (o *outline) formulaAt(column, row int) *formula {
	i, _ := slices.BinarySearchFunc(o.formulas, &formula{column: column, row: row}, byPlace)
	return o.formulas[i]
}

// cells returns those that the formula fills.
func (f *formula) cells() area {
	if spread, ok := parseArea(f.ref); ok && !f.isShared {
		return spread
	}
	return cellAt(f.column, f.row)
}

func (f *formula) tokens() []token {
	tokens := tokenize(f.text)
	if f.master != nil {
		fill(tokens, f.column-f.master.column, f.row-f.master.row)
	}
	return tokens
}

// firstArgument returns that of the first call of a function, or nil.
func firstArgument(tokens []token, function string) []token {
	call := slices.IndexFunc(tokens, func(t token) bool { return t.function() == function })
	if call < 0 {
		return nil
	}
	argument := tokens[call+2:]
	depth := 0
	for i, t := range argument {
		switch {
		case depth == 0 && (t.text == "," || t.text == ")"):
			return argument[:i]
		case t.text == "(" || t.text == "{":
			depth++
		case t.text == ")" || t.text == "}":
			depth--
		}
	}
	return argument
}

// spellOut works out an address that is strings and cells of the row, joined
// by &. What else there is stays as it is written, so that addresses that may
// differ do.
func spellOut(tokens []token, row Row) string {
	var text strings.Builder
	for _, t := range tokens {
		switch {
		case t.kind == stringToken:
			text.WriteString(unquote(t.text))
		case t.kind == referenceToken && t.prefix == "" && t.area.isCell && t.area.top.row == row.Number:
			text.WriteString(row.Cell(t.area.top.column).Value)
		case t.function() == "ROW" || t.kind == nameToken && strings.Contains(t.text, "["):
			text.WriteString(t.text + "@" + cellAt(0, row.Number).String()) // reads alike in every row
		case t.text != "&" && t.text != " ":
			text.WriteString(t.prefix + t.text)
		}
	}
	return text.String()
}

// FormulaAcrossRows returns a cell whose formula reads other rows of its sheet or
// its row's number, and so may become a value. It is "" if there is none.
func (g *Grid) FormulaAcrossRows(firstRow int) string {
	if len(g.formulas) == 0 {
		return ""
	}
	r := g.withNames()
	for _, f := range g.formulas {
		if f.row < firstRow || f.pending {
			continue
		}
		tokens := f.tokens()
		isAcross := slices.ContainsFunc(tokens, func(t token) bool {
			isHere := t.kind == referenceToken && r.isOnOwn(t)
			inOtherRows := t.area.top.row != f.row || t.area.bottom.row != f.row
			return isHere && inOtherRows && t.area.bottom.row > firstRow || functionEffects[t.function()] != 0
		})
		if isAcross || f.inCell(r.move(tokens, site{r.own, f.row})).has(asksRow) {
			return cellAt(f.column, f.row).String()
		}
	}
	return ""
}

// withNames returns a rewrite that removes nothing, and knows only the names of sheets, tables and ranges.
func (g *Grid) withNames() *rewrite {
	r := &rewrite{Grid: g, store: newStore(g.book)}
	for _, tab := range g.book.tabs {
		s := &sheetState{outline: outline{part: tab.part}, name: tab.Name, tab: tab.place}
		if tab.part == g.part {
			r.own = s
		}
		r.sheets = append(r.sheets, s)
	}
	r.readNames()
	r.findStaleNames()
	return r
}
