package corpus

import (
	"maps"
	"slices"
)

// seenBy joins what some pickers have seen. Those that are nil had no work.
func seenBy(pickers ...*picker) map[string]bool {
	seen := map[string]bool{}
	for _, p := range pickers {
		if p != nil {
			maps.Copy(seen, p.seen)
		}
	}
	return seen
}

// missingPath returns a name or path that was asked for and that no record has, or "".
func missingPath(pickers []*picker, c choice, columns []column, opts Options) string {
	anyPicker := func(has func(p *picker) bool) bool {
		return slices.ContainsFunc(pickers, func(p *picker) bool { return p != nil && has(p) })
	}
	for slot, i := range c.all() {
		if columns[i].name != "" && !anyPicker(func(p *picker) bool { return p.found[slot] }) {
			return columns[i].name
		}
	}
	for _, i := range c.agreed {
		if columns[i].nested && !opts.IsPool && !anyPicker(func(p *picker) bool { return p.seen[columns[i].name] }) {
			return columns[i].name
		}
	}
	return ""
}
