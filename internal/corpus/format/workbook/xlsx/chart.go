package xlsx

import (
	"slices"
	"strconv"
	"strings"
)

// moveCharts moves the ranges of all charts. A chart has a copy of the values
// that it shows, which goes if they change; a spreadsheet makes it again.
func (r *rewrite) moveCharts() {
	for _, name := range r.allOfKind("chart", "chartEx") {
		r.edit(name, func(root *element) { root.prune(r.moveChartPart) })
	}
}

func (r *rewrite) moveChartPart(e *element) pruning {
	if e.is("ser") {
		if !r.movePoints(e) {
			return discard
		}
		return search
	}
	// The source is in the element itself, or in a child that it cannot do without.
	source := e
	for _, name := range [...]string{"strRef", "numRef", "multiLvlStrRef"} {
		if child := e.child(name); child != nil {
			source = child
		}
	}
	f := source.child("f")
	if f == nil {
		f = source.child("sqref")
	}
	if f == nil {
		return search
	}
	text, total := r.moveList(f.content(), nil)
	if total.has(breaks) {
		return discard
	}
	f.setContent(text)
	if total.alters() {
		source.remove(isCachedValues)
	}
	source.find("extLst").prune(r.moveChartPart)
	return keep
}

func isCachedValues(e *element) bool {
	return strings.HasSuffix(e.name.Local, "Cache") || e.is("lvl") || e.is("v")
}

// movePoints renumbers the labels and colours of single points in a series that
// runs down the edited sheet. It reports whether the series has any point left.
func (r *rewrite) movePoints(series *element) (left bool) {
	formula := series.find("val", "numRef", "f").content() + series.find("yVal", "numRef", "f").content()
	if _, total := r.moveList(formula, nil); total.has(breaks) {
		return false
	}
	tokens := tokenize(formula)
	if len(tokens) != 1 || !slices.Contains(r.sheetsOf(tokens[0], site{}), r.own) || !r.shift.touches(tokens[0].area) {
		return true
	}
	top := tokens[0].area.top.row
	series.prune(func(e *element) pruning {
		if !e.is("dPt") && !e.is("dLbl") {
			return search
		}
		row := top + e.find("idx").number("val")
		e.find("idx").set("val", strconv.Itoa(r.shift.row(row)-r.shift.row(top)))
		return discardIf(r.shift.removes(row))
	})
	return true
}
