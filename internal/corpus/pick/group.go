package pick

import (
	"maps"
	"slices"
	"sync"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/reading"
)

// A Group is the pickers of one file. Together they know what its records had.
type Group struct {
	Choice  column.Choice
	mu      sync.Mutex
	pickers []*Picker
}

// New adds a picker. It may be called from any goroutine.
func (g *Group) New() *Picker {
	p := New(g.Choice)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pickers = append(g.pickers, p)
	return p
}

// Seen joins the names of content that the pickers have seen.
func (g *Group) Seen() map[string]bool {
	seen := map[string]bool{}
	for _, p := range g.pickers {
		maps.Copy(seen, p.Seen)
	}
	return seen
}

// Missing returns a name or path that was asked for and that no record has, or "".
func (g *Group) Missing(columns []column.Column, opts reading.Options) string {
	for slot, i := range g.Choice.All() {
		if columns[i].Name != "" && !slices.ContainsFunc(g.pickers, func(p *Picker) bool { return p.found[slot] }) {
			return columns[i].Name
		}
	}
	seen := g.Seen()
	for _, i := range g.Choice.Agreed {
		if columns[i].Nested && !opts.IsPool && !seen[columns[i].Name] {
			return columns[i].Name
		}
	}
	return ""
}
