package xlsx

import (
	"slices"
	"strings"
)

// An effect is what removing the rows does to a formula.
type effect uint8

const (
	changes effect = 1 << iota // its result may be another
	breaks                     // it names a cell that is gone

	// These only add up to a change in pairs.
	moves      // it or a cell that it names is in another row now,
	asksRow    // and its result depends on row numbers
	nearChange // it names a cell on a sheet where something changes,
	reaches    // and reads other cells than it names

	spans // it has a range of several rows where one value is wanted
	pairs // the cell that it takes from "this row" is on another sheet
)

// functionEffects lists the functions that depend on more than the values of their arguments.
var functionEffects = map[string]effect{
	"ROW": asksRow, "CELL": asksRow, "SINGLE": asksRow,
	"OFFSET": reaches, "ANCHORARRAY": reaches, "FORMULATEXT": reaches, "ISFORMULA": reaches,
	"GETPIVOTDATA": reaches,
	"INDIRECT":     changes, "EVALUATE": changes,
}

func (e effect) has(all effect) bool { return e&all == all }

// alters reports whether the formula's stored result can no longer be trusted.
func (e effect) alters() bool {
	return e&(changes|breaks) != 0 || e.has(moves|asksRow) || e.has(nearChange|reaches)
}

// A site is where a formula stands.
type site struct {
	sheet *sheetState // nil for one that belongs to the whole workbook
	row   int         // 0 for one that is not in a cell
}

// move points a formula's references at where their cells will be.
func (r *rewrite) move(tokens []token, at site) (total effect) {
	if at.sheet == r.own && r.shift.row(at.row) != at.row {
		total = moves
	}
	open := make(calls, 1, 8)
	for i := range tokens {
		t := &tokens[i]
		var one effect
		switch {
		case t.kind == referenceToken:
			if t.area.top.row != t.area.bottom.row {
				one = spanOf(r.isOnOwn(*t))
			}
			one |= r.moveReference(t, at, isCounted(tokens, i))
		case t.kind == nameToken || t.kind == functionToken:
			one = functionEffects[t.function()] | r.nameEffect(*t, at)
		case t.kind == stringToken && i >= 2 && tokens[i-2].function() == "HYPERLINK":
			r.moveJumpString(tokens[i:], at)
		case t.text == ":": // as in A2:INDEX(...)
			one = reaches
		}
		var ranges effect
		if one.has(spans) {
			ranges = one & (spans | pairs)
		}
		open = open.read(tokens, i, ranges)
		total |= one &^ ranges
	}
	open[0].endArgument()
	return total | open[0].result
}

// moveText is move for a formula that is not in a cell.
func (r *rewrite) moveText(text string, on *sheetState) (string, effect) {
	tokens := tokenize(text)
	total := r.move(tokens, site{sheet: on})
	return join(tokens), total
}

// isCounted reports whether a token is all that a sum or count starts with.
// Those have a right answer for no rows at all.
func isCounted(tokens []token, i int) bool {
	if i < 2 || i+1 == len(tokens) || tokens[i+1].text != "," && tokens[i+1].text != ")" {
		return false
	}
	return slices.Contains([]string{"SUM", "COUNT", "COUNTA", "COUNTIF"}, tokens[i-2].function())
}

func (r *rewrite) moveReference(t *token, at site, mayBeEmpty bool) (total effect) {
	sheets := r.sheetsOf(*t, at)
	for _, s := range sheets {
		total |= r.areaEffect(s, t.area)
	}
	if !slices.Contains(sheets, r.own) {
		return total
	}
	moved, left := r.shift.area(t.area)
	switch {
	case len(sheets) > 1 && moved != t.area: // the rows of the other sheets stay where they are
		return total | breaks
	case !left && !mayBeEmpty:
		return total | breaks
	case !left:
		moved.top.row, moved.bottom.row = lastRow, lastRow // which is empty now
	}
	t.pointAt(moved)
	return total
}

// areaEffect returns the effect on a formula that reads an area.
func (r *rewrite) areaEffect(s *sheetState, a area) (total effect) {
	if s == r.own || len(s.stale) > 0 {
		total |= nearChange
	}
	if s.isStale(a) || s == r.own && (r.shift.touches(a) || r.gainsValue(a)) {
		total |= changes
	}
	if s == r.own && r.shift.row(a.top.row) != a.top.row {
		total |= moves
	}
	return total
}

// sheetsOf returns the sheets of a reference: none if it is in another file,
// and several for First:Last!A1.
func (r *rewrite) sheetsOf(t token, at site) []*sheetState {
	if t.prefix == "" && at.sheet == nil {
		return nil
	}
	if t.prefix == "" {
		return []*sheetState{at.sheet}
	}
	first, last, isSpan := strings.Cut(sheetName(t), ":")
	from := r.sheetIndex(first)
	to := from
	if isSpan {
		to = r.sheetIndex(last)
	}
	if from < 0 || to < 0 {
		return nil
	}
	return r.sheets[min(from, to) : max(from, to)+1]
}

// sheetName returns that in a token's prefix. [0] stands for this workbook.
func sheetName(t token) string {
	return strings.TrimPrefix(unquote(strings.TrimSuffix(t.prefix, "!")), "[0]")
}

func (r *rewrite) sheetIndex(name string) int {
	return slices.IndexFunc(r.sheets, func(s *sheetState) bool { return strings.EqualFold(s.name, name) })
}

// prefixOf is the inverse of sheetName.
func prefixOf(sheet string) string { return "'" + strings.ReplaceAll(sheet, "'", "''") + "'!" }

// moveJump moves the place that a link within the workbook leads to. If that
// is gone, it leads to the top of the sheet, not to some other record.
func (r *rewrite) moveJump(place string, on *sheetState) string {
	moved, total := r.moveText(place, on)
	if total.has(breaks) {
		return prefixOf(r.own.name) + "A1"
	}
	return moved
}

// moveJumpString is moveJump for the "#S!A5" in a HYPERLINK formula, which the tokens start with.
func (r *rewrite) moveJumpString(tokens []token, at site) {
	place, isJump := strings.CutPrefix(unquote(tokens[0].text), "#")
	if isJump && len(tokens) > 1 && (tokens[1].text == "," || tokens[1].text == ")") {
		tokens[0].text = `"#` + strings.ReplaceAll(r.moveJump(place, at.sheet), `"`, `""`) + `"`
	}
}

// moveJumps is moveJump for the links of shapes, and for those that some libraries write.
func (r *rewrite) moveJumps() {
	for _, name := range r.allOfKind("worksheet", "drawing") {
		var on *sheetState
		if name == r.own.part {
			on = r.own
		}
		r.edit(linksPart(name), func(root *element) {
			for e := range root.descendants() {
				if place, isJump := strings.CutPrefix(e.attr("Target"), "#"); isJump {
					e.set("Target", "#"+r.moveJump(place, on))
				}
			}
		})
	}
}
