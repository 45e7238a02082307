package pick

import (
	"maps"
	"slices"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/reading"
)

// SeenBy joins what some pickers have seen. Those that are nil had no work.
func SeenBy(pickers ...*Picker) map[string]bool {
	seen := map[string]bool{}
	for _, p := range pickers {
		if p != nil {
			maps.Copy(seen, p.Seen)
		}
	}
	return seen
}

// MissingPath returns a name or path that was asked for and that no record has, or "".
func MissingPath(pickers []*Picker, c column.Choice, columns []column.Column, opts reading.Options) string {
	anyPicker := func(has func(p *Picker) bool) bool {
		return slices.ContainsFunc(pickers, func(p *Picker) bool { return p != nil && has(p) })
	}
	for slot, i := range c.All() {
		if columns[i].Name != "" && !anyPicker(func(p *Picker) bool { return p.found[slot] }) {
			return columns[i].Name
		}
	}
	for _, i := range c.Agreed {
		if columns[i].Nested && !opts.IsPool && !anyPicker(func(p *Picker) bool { return p.Seen[columns[i].Name] }) {
			return columns[i].Name
		}
	}
	return ""
}
