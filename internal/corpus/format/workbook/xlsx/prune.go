package xlsx

import (
	"slices"
	"strconv"
)

// A pruning is what prune does with an element.
type pruning uint8

const (
	search  pruning = iota // keep it, and go on to its children
	keep                   // keep it as it is
	discard                // remove it
)

func discardIf(gone bool) pruning {
	if gone {
		return discard
	}
	return keep
}

// needsChildren lists the elements that Excel takes for damage when they are empty.
var needsChildren = []string{
	"AlternateContent", "Choice", "Fallback", "cellWatches", "conditionalFormattings", "controls",
	"customFilters", "dataValidations", "definedNames", "ext", "extLst", "filterColumn", "filters", "hyperlinks",
	"ignoredErrors", "items", "mergeCells", "numFmts", "oleObjects", "pivotCaches", "protectedRanges", "rowBreaks",
	"scenario", "scenarios", "smartTags", "sortState", "sparklineGroups", "sparklines", "tableParts",
	"webPublishItems",
}

// prune asks what to do with each element within e, from the outside in. Those that
// need children go with the last one, and prune reports whether e is among them.
func (e *element) prune(decide func(*element) pruning) (emptied bool) {
	before := len(e.children)
	e.remove(func(child *element) bool {
		if child.isText() {
			return false
		}
		decided := decide(child)
		return decided == discard || decided == search && child.prune(decide)
	})
	if len(e.children) == before {
		return false
	}
	e.recount()
	switch e.name.Local {
	case "sparklineGroup":
		return e.child("sparklines") == nil
	case "AlternateContent":
		return e.child("Choice") == nil
	}
	return len(e.elements()) == 0 && slices.Contains(needsChildren, e.name.Local)
}

// recount brings the attributes that count an element's children up to date.
func (e *element) recount() {
	if e.attr("count") != "" {
		e.set("count", strconv.Itoa(len(e.elements())))
	}
	if e.attr("manualBreakCount") != "" {
		manual := slices.DeleteFunc(e.all("brk"), func(brk *element) bool { return !brk.isSet("man") })
		e.set("manualBreakCount", strconv.Itoa(len(manual)))
	}
}

func (e *element) clone() *element {
	copied := &element{name: e.name, attrs: slices.Clone(e.attrs), text: e.text}
	for _, child := range e.children {
		copied.children = append(copied.children, child.clone())
	}
	return copied
}
