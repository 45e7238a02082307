package column

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/content"
)

// The names of content that stands in no column of the file.
const (
	System   = "system" // the system prompt of a chat
	Pictures = "pictures"
	Emphasis = "emphasis"
	Links    = "links"
	Comments = "comments"
)

// A Use feeds a column, or what a path leads to within it, to one of the values
// that Choice.All lists.
type Use struct {
	Slot             int
	Path             string
	IsText, IsNumber bool // what the slot is for; a rank and a weight are numbers
}

// A Plan says what is taken from one top-level column.
type Plan struct {
	Name        string // of its content
	Role        Role
	IsCopied    bool // into the whole row
	Uses        []Use
	Agreed      []string // paths within it that are content of their own
	Disregarded []string // paths within it that are no part of its content
}

// IsRead reports whether anything is taken from the column.
func (c *Plan) IsRead() bool { return c.IsCopied || c.Counts() }

// TextSlot returns the place of the column among those of the text, from 1, or else 0.
func (c *Plan) TextSlot() int {
	for _, u := range c.Uses {
		if u.IsText && u.Path == "" {
			return u.Slot + 1
		}
	}
	return 0
}

// Counts reports whether the column has a bearing on the result.
func (c *Plan) Counts() bool { return c.Role != Bookkeeping || len(c.Uses)+len(c.Agreed) > 0 }

// NameAt is the name of a column that has none in its file.
func NameAt(i int) string { return "column " + strconv.Itoa(i+1) }

// contentName is a column's name, made unique, or else its position.
func contentName(columns []Column, i int) string {
	if columns[i].Name == "" {
		return NameAt(i)
	}
	name, twins := strings.ToValidUTF8(columns[i].Name, source.Replacement), 0
	folded := fold(name)
	for _, earlier := range columns[:i] {
		if !earlier.Nested && earlier.folded == folded {
			twins++
		}
	}
	if twins > 0 {
		return name + " (" + strconv.Itoa(twins+1) + ")"
	}
	return name
}

// chooseContent finds the columns of --agree and --disregard. A name that --agree
// misses is an error, since records would then be lost.
func (c *Choice) chooseContent(columns []Column, opts reading.Options) error {
	c.Agreement = opts.Agree
	find := func(want string) []int {
		if i, isPosition := Position(want); isPosition && i < len(columns) {
			return []int{i}
		}
		if found := named(columns, want); found != nil {
			return found
		}
		for i := range columns {
			if fold(contentName(columns, i)) == fold(want) {
				return []int{i}
			}
		}
		alike := slices.IndexFunc(columns, func(c Column) bool { return content.AreAlike(c.Name, want) })
		if alike >= 0 {
			return []int{alike}
		}
		return nil
	}
	inNoCell := []string{Pictures, Emphasis, Links, Comments, System}
	for _, want := range opts.Agree.Columns {
		found := find(want)
		if found == nil && !opts.IsPool && !slices.Contains(inNoCell, fold(want)) {
			return fmt.Errorf("%s %s is no column's name", option.Agree, show.Quote(want))
		}
		c.Agreed = append(c.Agreed, found...)
	}
	for _, want := range opts.Agree.Disregard {
		c.disregarded = append(c.disregarded, find(want)...)
	}
	return nil
}

// Plan says what to take from column i. A JSON file's columns go by name alone,
// since one may turn up late; i is then that of the added column.
func (c *Choice) Plan(columns []Column, i int) *Plan {
	own := columns[i]
	plan := &Plan{Name: contentName(columns, i), IsCopied: c.WholeRows}
	pathInto := func(k int) (path string, ok bool) {
		if k == i || !columns[k].Nested {
			return "", k == i
		}
		return Within(columns[k].Name, own.Name)
	}
	whole, slots := false, c.All()
	for slot, k := range slots {
		if path, ok := pathInto(k); ok {
			isNumber := slot >= len(c.Text) && (c.ID < 0 || slot > len(c.Text))
			plan.Uses = append(plan.Uses, Use{Slot: slot, Path: path, IsText: slot < len(c.Text), IsNumber: isNumber})
			whole = whole || path == ""
		}
	}
	if c.Agreement.Auto() && !whole {
		plan.Role = roleOf(own, columns)
		holdsText := slices.ContainsFunc(plan.Uses, func(u Use) bool { return u.Slot < len(c.Text) })
		if holdsText || isTitleName(columns[c.Text[0]].Name) && namesAPage(own.Name) {
			plan.Role = AllContent
		}
	}
	if c.EveryField {
		plan.Role = Bookkeeping
	}
	if c.TakesAll && plan.TextSlot() == 0 {
		plan.Role = AllContent // which a picker then adds to the text
	}
	for _, k := range c.Agreed {
		if path, ok := pathInto(k); ok && path == "" {
			plan.Role = AllContent
		} else if ok {
			plan.Agreed = append(plan.Agreed, path)
		}
	}
	for _, k := range c.disregarded {
		if path, ok := pathInto(k); ok && path == "" {
			plan.Role = Bookkeeping
		} else if ok {
			plan.Disregarded = append(plan.Disregarded, path)
		}
	}
	return plan
}

// PlanAll has a plan for each top-level column.
func (c *Choice) PlanAll(columns []Column) (plans []*Plan) {
	for i := 0; i < len(columns) && !columns[i].Nested; i++ {
		plans = append(plans, c.Plan(columns, i))
	}
	return plans
}

// Wants reports whether content of this name is wanted, if no column of the file has it.
func (c *Choice) Wants(name string) bool {
	isIt := func(want string) bool { return content.AreAlike(want, name) }
	if c.Agreement.Auto() {
		return !slices.ContainsFunc(c.Agreement.Disregard, isIt)
	}
	return slices.ContainsFunc(c.Agreement.Columns, isIt)
}

// NoteContent lists the file's content columns: those of the plans in their order,
// and then the others that the pickers have seen.
func NoteContent(f *batch.File, plans []*Plan, seen map[string]bool, opts reading.Options) {
	f.Content = nil
	for _, plan := range plans {
		// A picture counts against a pool that has a column for one, even if it has none.
		mayHave := opts.IsPool && (plan.Role == MediaOnly || plan.Role == UnlessStamp)
		if plan.Role == AllContent || mayHave || seen[plan.Name] {
			f.Content = append(f.Content, plan.Name)
			delete(seen, plan.Name)
		}
	}
	f.Content = append(f.Content, slices.Sorted(maps.Keys(seen))...)
	// What the user has named must agree even with a pool that lacks it.
	for _, want := range opts.Agree.Columns {
		isIt := func(name string) bool { return content.AreAlike(name, want) }
		if opts.IsPool && !slices.ContainsFunc(f.Content, isIt) {
			f.Content = append(f.Content, want)
		}
	}
}
