package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/content"
)

// Agreement says which columns are content: those that must agree for a record to be
// dropped. The zero value takes all but the compared ones and the evident bookkeeping.
type Agreement struct {
	None      bool
	Columns   []string // if any, just these
	Disregard []string // passed over, where no Columns are given
}

// Auto reports whether the columns are left to be found.
func (a Agreement) Auto() bool { return !a.None && len(a.Columns) == 0 }

// A use feeds a column, or what a path leads to within it, to one of the values
// that choice.all lists.
type use struct {
	slot int
	path string
}

// A columnPlan says what is taken from one top-level column.
type columnPlan struct {
	name        string // of its content
	role        role
	uses        []use
	agreed      []string // paths within it that are content of their own
	disregarded []string // paths within it that are no part of its content
}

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
	for _, want := range opts.Agree.Columns {
		found := find(want)
		isInNoCell := slices.Contains([]string{picturesColumn, emphasisColumn, linksColumn, commentsColumn, system}, fold(want))
		if found == nil && !opts.IsPool && !isInNoCell {
			return fmt.Errorf("--agree %s is no column's name", quote(want))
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
	whole := false
	for slot, k := range c.all() {
		if path, ok := pathInto(k); ok {
			plan.uses = append(plan.uses, use{slot, path})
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

// counts reports whether content of this name is wanted, if no column of the file has it.
func (c *choice) counts(name string) bool {
	isIt := func(want string) bool { return content.AreAlike(want, name) }
	if c.agreement.Auto() {
		return !slices.ContainsFunc(c.agreement.Disregard, isIt)
	}
	return slices.ContainsFunc(c.agreement.Columns, isIt)
}

// noteContent lists the file's content columns: those of the plans in their order,
// and then the others that the pickers have met.
func (f *file) noteContent(plans []*columnPlan, met map[string]bool, opts Options) {
	f.content = nil
	for _, plan := range plans {
		// A picture counts against a pool that has a column for one, even if it has none.
		mayHave := opts.IsPool && (plan.role == mediaOnly || plan.role == unlessStamp)
		if plan.role == allContent || mayHave || met[plan.name] {
			f.content = append(f.content, plan.name)
			delete(met, plan.name)
		}
	}
	f.content = append(f.content, slices.Sorted(maps.Keys(met))...)
	// What the user has named must agree even with a pool that lacks it.
	for _, want := range opts.Agree.Columns {
		if opts.IsPool && !slices.ContainsFunc(f.content, func(name string) bool { return content.AreAlike(name, want) }) {
			f.content = append(f.content, want)
		}
	}
}

// metBy joins what some pickers have met. Those that are nil had no work.
func metBy(pickers ...*picker) map[string]bool {
	met := map[string]bool{}
	for _, p := range pickers {
		if p != nil {
			maps.Copy(met, p.met)
		}
	}
	return met
}

// ContentColumns names the columns that must agree, in any of the files. c may be nil.
func (c *Corpus) ContentColumns() (names []string) {
	if c == nil {
		return nil
	}
	listed := map[string]bool{}
	for _, f := range c.files {
		for _, name := range f.content {
			if f.Records > 0 && !listed[name] {
				names, listed[name] = append(names, name), true
			}
		}
	}
	return names
}

// missingPath returns a name or path that was asked for and that no record has, or "".
func (c *choice) missingPath(columns []column, pickers []*picker, opts Options) string {
	anyPicker := func(has func(p *picker) bool) bool {
		return slices.ContainsFunc(pickers, func(p *picker) bool { return p != nil && has(p) })
	}
	for slot, i := range c.all() {
		if columns[i].name != "" && !anyPicker(func(p *picker) bool { return p.found[slot] }) {
			return columns[i].name
		}
	}
	for _, i := range c.agreed {
		if columns[i].nested && !opts.IsPool && !anyPicker(func(p *picker) bool { return p.met[columns[i].name] }) {
			return columns[i].name
		}
	}
	return ""
}
