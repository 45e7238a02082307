package xlsx

import (
	"slices"
)

// A rule is a conditional format or a validation. Its formulas are written for
// the top left of its cells, and filled into the others.

var ruleNames = map[string]string{"conditionalFormatting": "conditional format", "dataValidation": "validation"}

func isRule(e *element) bool { return ruleNames[e.name.Local] != "" && len(ruleCells(e)) > 0 }

// ruleCells returns where a rule applies. Newer ones have an element for that, older ones an attribute.
func ruleCells(rule *element) []area {
	return parseAreas(rule.attr("sqref") + rule.find("sqref").content())
}

func setRuleCells(rule *element, cells []area) {
	if list := rule.child("sqref"); list != nil {
		list.setContent(spellAreas(cells))
	} else {
		rule.set("sqref", spellAreas(cells))
	}
}

// mapFormulas replaces each formula of a rule.
func mapFormulas(rule *element, replace func(formula string) string) {
	for e := range rule.descendants() {
		switch e.name.Local {
		case "formula", "formula1", "formula2", "f":
			if e.child("f") == nil {
				e.setContent(replace(e.content()))
			}
		case "cfvo": // an end of a colour scale or bar
			e.set("val", replace(e.attr("val")))
		}
	}
}

func (r *rewrite) moveRules(root *element, s *sheetState) {
	limit := max(mostValidations, countValidations(root))
	if s == r.own {
		for parent := range root.descendants() {
			r.inheritRules(parent)
			r.splitRules(parent)
		}
	}
	root.prune(func(rule *element) pruning {
		if !isRule(rule) {
			return search
		}
		cells := ruleCells(rule)
		left := cells
		if s == r.own {
			left = slices.DeleteFunc(slices.Clone(cells), func(a area) bool {
				_, left := r.shift.area(a)
				return !left || r.isHeirless(a)
			})
			if len(left) == 0 {
				return discard
			}
			setRuleCells(rule, r.shift.areas(left))
		}
		var all effect
		mapFormulas(rule, func(formula string) string {
			text, total := r.moveRuleFormula(formula, s, around(cells), around(left))
			all |= total
			return text
		})
		if all.has(breaks) && !r.Extract {
			r.fail(refusef("the %s of %s needs a row that is left out; change or remove it",
				ruleNames[rule.name.Local], prefixOf(s.name)+cells[0].String()))
		}
		return discardIf(all.has(breaks))
	})
	if n := countValidations(root); n > limit {
		r.fail(refusef("the sheet %q would need %d validations, and Excel allows 65,534; "+
			"put $ signs into those that name another sheet, or remove them", s.name, n))
	}
}

const mostValidations = 65_534 // on a sheet

func countValidations(root *element) (n int) {
	for e := range root.descendants() {
		if e.is("dataValidation") {
			n++
		}
	}
	return n
}

// moveRuleFormula moves a formula that is written for the top left of some cells.
// left surrounds those of their areas that stay.
func (r *rewrite) moveRuleFormula(formula string, s *sheetState, cells, left area) (string, effect) {
	if s != r.own {
		return r.moveText(formula, s)
	}
	first := r.shift.firstKept(left.top.row)
	tokens := tokenize(formula)
	fill(tokens, left.top.column-cells.top.column, first-cells.top.row)
	for i := range tokens {
		t := &tokens[i]
		if t.kind != referenceToken || t.area.hasFixedRows() || !r.isOnOwn(*t) {
			continue
		}
		// The rule of a single row means the very cells that it names. That of many
		// rows means "this row" or "the row above", whichever that will be.
		moved, stays := r.shift.area(t.area)
		if !stays || cells.top.row != cells.bottom.row {
			if !t.area.top.fixedRow {
				moved.top.row = t.area.top.row
			}
			if !t.area.bottom.fixedRow {
				moved.bottom.row = t.area.bottom.row
			}
			moved.bottom.row = max(moved.bottom.row, 1)
			moved = moved.filled(0, r.shift.row(first)-first)
		}
		t.pointAt(moved)
		t.kind = symbolToken // so that it is not moved twice
	}
	total := r.move(tokens, site{sheet: s})
	return join(tokens), total
}

func (r *rewrite) isOnOwn(t token) bool {
	return slices.Contains(r.sheetsOf(t, site{sheet: r.own}), r.own)
}

// splitRules cuts a rule that pairs each row with a row of another sheet into
// one rule for each run of rows that move alike.
func (r *rewrite) splitRules(parent *element) {
	if !slices.ContainsFunc(parent.children, r.pairsRows) {
		return
	}
	var children []*element
	for _, rule := range parent.children {
		if !r.pairsRows(rule) {
			children = append(children, rule)
			continue
		}
		cells := ruleCells(rule)
		origin := around(cells).top
		var runs []area
		for _, a := range slices.DeleteFunc(cells, r.isHeirless) {
			runs = append(runs, r.shift.stretches(a)...)
		}
		if len(runs) == 0 { // it goes with its cells
			children = append(children, rule)
		}
		for _, run := range runs {
			piece := rule.clone()
			setRuleCells(piece, []area{run})
			mapFormulas(piece, func(formula string) string {
				tokens := tokenize(formula)
				fill(tokens, run.top.column-origin.column, run.top.row-origin.row)
				return join(tokens)
			})
			children = append(children, piece)
		}
	}
	parent.children = children
	parent.recount()
}

// pairsRows reports whether an element is a rule that loses rows and names a row of another sheet without a $.
func (r *rewrite) pairsRows(rule *element) (found bool) {
	if !isRule(rule) || !r.shift.touches(around(ruleCells(rule))) {
		return false
	}
	mapFormulas(rule, func(formula string) string {
		found = found || slices.ContainsFunc(tokenize(formula), func(t token) bool {
			return t.kind == referenceToken && !t.area.hasFixedRows() && !r.isOnOwn(t)
		})
		return formula
	})
	return found
}
