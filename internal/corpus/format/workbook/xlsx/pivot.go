package xlsx

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A pivot table is drawn from a cache, which is a copy of all its source's rows.
// If those change, the cache and the table's cells are emptied, and a spreadsheet
// is asked to fill them again on opening.

// pivotSources returns the elements that name the ranges of this workbook that a cache is made from.
func pivotSources(cache *element) (sources []*element) {
	for e := range cache.descendants() {
		if (e.is("worksheetSource") || e.is("rangeSet")) && e.attr("id") == "" {
			sources = append(sources, e)
		}
	}
	return sources
}

// sourceFormula spells a cache's sources as a list of references.
func sourceFormula(cache *element) string {
	var all []string
	for _, e := range pivotSources(cache) {
		source := e.attr("ref")
		if source == "" {
			source = e.attr("name")
		}
		if e.attr("sheet") != "" {
			source = prefixOf(e.attr("sheet")) + source
		}
		all = append(all, source)
	}
	return "(" + strings.Join(all, ",") + ")"
}

// eachPivotTable visits the parts of all pivot tables, each with the part of its cache.
func (r *rewrite) eachPivotTable(visit func(s *sheetState, table, cache string)) {
	for _, s := range r.sheets {
		for _, table := range r.linked(s.part, "pivotTable") {
			visit(s, table, partOf(r.linksFrom(table), "pivotCacheDefinition"))
		}
	}
}

func (r *rewrite) readPivotTables() {
	r.eachPivotTable(func(s *sheetState, table, cache string) {
		if s == r.own {
			return
		}
		source := sourceFormula(r.read(cache))
		for _, at := range pivotCells(r.read(table).top()) {
			at.isCell = false // so that even a single cell is cleared
			f := &formula{column: at.top.column, row: at.top.row, text: source, ref: at.String(), isArray: true}
			s.pivots = append(s.pivots, f)
		}
	})
}

// pivotCells returns the areas in which a table shows items of its cache.
func pivotCells(table *element) []area {
	location := table.find("location")
	body, ok := parseArea(location.attr("ref"))
	if !ok {
		return nil
	}
	if !slices.ContainsFunc(table.find("pageFields").all("pageField"), isChosen) {
		return []area{body}
	}
	// Its filters stand above a blank row, each in two columns with a gap after them.
	filters := body
	filters.top.row = max(1, body.top.row-1-location.number("rowPageCount"))
	filters.bottom.row = max(1, body.top.row-2)
	filters.bottom.column = min(lastColumn-1, body.top.column+3*max(1, location.number("colPageCount"))-2)
	return []area{body, filters}
}

func isChosen(pageField *element) bool { return pageField.attr("item") != "" }

func (r *rewrite) emptyPivotCaches() {
	emptied := map[string]bool{}
	obstacles := map[string]string{} // by cache, why its tables cannot be made anew
	for _, name := range r.allOfKind("pivotCacheDefinition") {
		r.edit(name, func(root *element) {
			_, total := r.moveText(sourceFormula(root), nil)
			if !r.movePivotSources(root) || total.has(breaks) {
				obstacles[name] = "takes its headings from such a row"
			}
			if total.alters() {
				emptied[name] = true
				obstacles[name] = cmp.Or(obstacles[name], emptyCache(root.find("pivotCacheDefinition")))
				r.unlink(name, func(l link) bool { return l.kind == "pivotCacheRecords" })
			}
		})
	}
	r.eachPivotTable(func(s *sheetState, name, cache string) {
		r.edit(name, func(root *element) {
			table := root.find("pivotTableDefinition")
			if s == r.own {
				at, _ := parseArea(table.find("location").attr("ref"))
				if emptied[cache] || r.shift.touches(at) {
					obstacles[cache] = "is on the sheet that is cleaned"
				}
				r.moveAreas(table.find("location"), "ref")
			}
			if emptied[cache] || obstacles[cache] != "" {
				obstacles[cache] = cmp.Or(obstacles[cache], emptyPivotTable(table))
				r.checkSlicers(table.attr("name"))
			}
		})
	})
	for _, cache := range slices.Sorted(maps.Keys(obstacles)) {
		switch {
		case obstacles[cache] == "":
		case r.Extract:
			r.dropPivotCache(cache)
		default:
			r.refusePivot(obstacles[cache])
		}
	}
}

func (r *rewrite) refusePivot(why string) {
	r.fail(refusef("a pivot table has rows that are left out, and cannot be made anew because it %s; "+
		"remove it, or paste it as values", why))
}

// dropPivotCache removes a cache with its tables. Charts of pivot tables become plain ones.
func (r *rewrite) dropPivotCache(cache string) {
	r.eachPivotTable(func(s *sheetState, table, itsCache string) {
		if itsCache == cache {
			r.unlink(s.part, func(l link) bool { return l.part == table })
		}
	})
	for _, l := range r.linksFrom(r.book.main) {
		if l.part == cache {
			r.discardAll(r.book.main, func(e *element) bool { return e.is("pivotCache") && e.attr("id") == l.id })
		}
	}
	for _, chart := range r.allOfKind("chart") {
		r.discardAll(chart, func(e *element) bool { return e.is("pivotSource") })
	}
}

// movePivotSources reports whether each source still has its headings.
func (r *rewrite) movePivotSources(cache *element) (ok bool) {
	for _, e := range pivotSources(cache) {
		source, isRange := parseArea(e.attr("ref"))
		if !isRange || !strings.EqualFold(e.attr("sheet"), r.own.name) {
			continue
		}
		if r.shift.removes(source.top.row) {
			return false
		}
		source, _ = r.shift.area(source)
		source.bottom.row = max(source.bottom.row, source.top.row+1) // headings alone are no valid source
		e.set("ref", source.String())
	}
	return true
}

// emptyCache returns what would be lost for good, if anything.
func emptyCache(cache *element) (obstacle string) {
	cache.set("id", "")
	cache.set("recordCount", "")
	cache.set("saveData", "0")
	cache.set("refreshOnLoad", "1")
	for e := range cache.descendants() {
		switch e.name.Local {
		case "sharedItems": // whose attributes tell the least and the greatest value
			e.attrs, e.children = nil, nil
		case "fieldGroup", "calculatedItem":
			obstacle = "has grouped or calculated items"
		}
	}
	return obstacle
}

// emptyPivotTable takes out all that names the items of the cache by their numbers.
func emptyPivotTable(table *element) (obstacle string) {
	table.prune(func(e *element) pruning {
		switch e.name.Local {
		case "rowItems", "colItems", "formats", "conditionalFormats", "chartFormats":
			return discard
		case "item":
			if e.isSet("h") {
				obstacle = "is filtered"
			}
			return discardIf(e.attr("x") != "")
		case "pageField":
			if isChosen(e) {
				obstacle = "is filtered"
			}
		case "dataField":
			if slices.Contains([]string{"difference", "percent", "percentDiff"}, e.attr("showDataAs")) {
				obstacle = "compares with one of its items"
			}
		}
		return search
	})
	return obstacle
}

func (r *rewrite) checkSlicers(table string) {
	for _, name := range r.allOfKind("slicerCache", "timelineCache") {
		for e := range r.read(name).descendants() {
			if e.is("pivotTable") && e.attr("name") == table {
				r.refusePivot("has a slicer")
			}
		}
	}
}
