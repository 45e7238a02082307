package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/content"
)

// The names of content that stands in no column of the file.
const (
	systemColumn   = "system" // the system prompt of a chat
	picturesColumn = "pictures"
	emphasisColumn = "emphasis"
	linksColumn    = "links"
	commentsColumn = "comments"
)

// A use feeds a column, or what a path leads to within it, to one of the values
// that choice.all lists.
type use struct {
	slot           int
	path           string
	isText, isRank bool // what the slot is for
}

// A columnPlan says what is taken from one top-level column.
type columnPlan struct {
	name        string // of its content
	role        role
	uses        []use
	agreed      []string // paths within it that are content of their own
	disregarded []string // paths within it that are no part of its content
}

// isRead reports whether anything is taken from the column.
func (c *columnPlan) isRead() bool { return c.role != bookkeeping || len(c.uses)+len(c.agreed) > 0 }

// contentName is a column's name, made unique, or else its position.
func contentName(columns []column, i int) string {
	if columns[i].name == "" {
		return "column " + strconv.Itoa(i+1)
	}
	name, twins := strings.ToValidUTF8(columns[i].name, replacement), 0
	folded := fold(name)
	for _, earlier := range columns[:i] {
		if !earlier.nested && earlier.folded == folded {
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
func (c *choice) chooseContent(columns []column, opts Options) error {
	c.agreement = opts.Agree
	find := func(want string) []int {
		if i, isPosition := position(want); isPosition && i < len(columns) {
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
		alike := slices.IndexFunc(columns, func(c column) bool { return content.AreAlike(c.name, want) })
		if alike >= 0 {
			return []int{alike}
		}
		return nil
	}
	inNoCell := []string{picturesColumn, emphasisColumn, linksColumn, commentsColumn, systemColumn}
	for _, want := range opts.Agree.Columns {
		found := find(want)
		if found == nil && !opts.IsPool && !slices.Contains(inNoCell, fold(want)) {
			return fmt.Errorf("%s %s is no column's name", option.Agree, quote(want))
		}
		c.agreed = append(c.agreed, found...)
	}
	for _, want := range opts.Agree.Disregard {
		c.disregarded = append(c.disregarded, find(want)...)
	}
	return nil
}

// plan says what to take from column i. A JSON file's columns go by name alone,
// since one may turn up late; i is then that of the added column.
func (c *choice) plan(columns []column, i int) *columnPlan {
	own := columns[i]
	plan := &columnPlan{name: contentName(columns, i)}
	pathInto := func(k int) (path string, ok bool) {
		if k == i || !columns[k].nested {
			return "", k == i
		}
		return within(columns[k].name, own.name)
	}
	whole, slots := false, c.all()
	for slot, k := range slots {
		if path, ok := pathInto(k); ok {
			plan.uses = append(plan.uses, use{slot, path, slot < len(c.text), c.rank >= 0 && slot == len(slots)-1})
			whole = whole || path == ""
		}
	}
	if c.agreement.Auto() && !whole {
		plan.role = roleOf(own, columns)
		holdsText := slices.ContainsFunc(plan.uses, func(u use) bool { return u.slot < len(c.text) })
		if holdsText || isTitleName(columns[c.text[0]].name) && namesAPage(own.name) {
			plan.role = allContent
		}
	}
	for _, k := range c.agreed {
		if path, ok := pathInto(k); ok && path == "" {
			plan.role = allContent
		} else if ok {
			plan.agreed = append(plan.agreed, path)
		}
	}
	for _, k := range c.disregarded {
		if path, ok := pathInto(k); ok && path == "" {
			plan.role = bookkeeping
		} else if ok {
			plan.disregarded = append(plan.disregarded, path)
		}
	}
	return plan
}

// planAll has a plan for each top-level column.
func (c *choice) planAll(columns []column) (plans []*columnPlan) {
	for i := 0; i < len(columns) && !columns[i].nested; i++ {
		plans = append(plans, c.plan(columns, i))
	}
	return plans
}

// wants reports whether content of this name is wanted, if no column of the file has it.
func (c *choice) wants(name string) bool {
	isIt := func(want string) bool { return content.AreAlike(want, name) }
	if c.agreement.Auto() {
		return !slices.ContainsFunc(c.agreement.Disregard, isIt)
	}
	return slices.ContainsFunc(c.agreement.Columns, isIt)
}

// noteContent lists the file's content columns: those of the plans in their order,
// and then the others that the pickers have seen.
func noteContent(f *file, plans []*columnPlan, seen map[string]bool, opts Options) {
	f.Content = nil
	for _, plan := range plans {
		// A picture counts against a pool that has a column for one, even if it has none.
		mayHave := opts.IsPool && (plan.role == mediaOnly || plan.role == unlessStamp)
		if plan.role == allContent || mayHave || seen[plan.name] {
			f.Content = append(f.Content, plan.name)
			delete(seen, plan.name)
		}
	}
	f.Content = append(f.Content, slices.Sorted(maps.Keys(seen))...)
	// What the user has named must agree even with a pool that lacks it.
	for _, want := range opts.Agree.Columns {
		if opts.IsPool && !slices.ContainsFunc(f.Content, func(name string) bool { return content.AreAlike(name, want) }) {
			f.Content = append(f.Content, want)
		}
	}
}
