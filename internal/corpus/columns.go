package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var errNoTextName = errors.New("no header names the text in a well-known way; choose it with --text, by name or position")

// A column is something in a file that --text, --id or --keep can name.
type column struct {
	name    string
	folded  string   // the name, once the columns are chosen from
	nested  bool     // reached by its path only; these come last
	isFirst bool     // in its table
	isList  bool     // some value is a list or an object
	values  []string // the start of each, in the first rows that fill it
}

func (c *column) addValue(value string) {
	if value = strings.TrimSpace(value); value != "" {
		c.values = append(c.values, value)
	}
}

// sample returns a value, or "" if none is known.
func (c column) sample() string {
	if len(c.values) == 0 {
		return ""
	}
	return c.values[0]
}

// A choice is the columns that are read, as indexes.
type choice struct {
	text     []int
	id, rank int  // -1 for none
	hasStem  bool // the first text column is the question, and the others its options
	isChat   bool // the first text column is named like one

	agreement           Agreement
	agreed, disregarded []int
}

// all returns the text columns, and then the others that were asked for.
func (c choice) all() []int {
	return slices.DeleteFunc(append(slices.Clone(c.text), c.id, c.rank), func(i int) bool { return i < 0 })
}

// position returns the index that a flag's value means, if it is a number.
func position(value string) (index int, ok bool) {
	n, err := strconv.Atoi(value)
	return n - 1, err == nil && 0 < n && n <= maxColumns
}

// choose applies --text, --id and --keep, or finds the text by its name.
func (f *file) choose(columns []column, opts Options) (choice, error) {
	chosen := choice{id: -1, rank: -1}
	fail := func(err error) (choice, error) { return chosen, f.columnError(err.Error(), columns) }
	for i := range columns {
		columns[i].folded = fold(columns[i].name)
	}
	var err error
	if opts.ID != "" {
		if chosen.id, err = resolve(columns, "--id", opts.ID); err != nil {
			return fail(err)
		}
	}
	if opts.Rank != "" {
		if chosen.rank, err = resolve(columns, "--keep", opts.Rank); err != nil {
			return fail(err)
		}
	}
	for _, want := range opts.Text {
		i, err := resolve(columns, "--text", want)
		if err != nil {
			return fail(err)
		}
		chosen.text = append(chosen.text, i)
	}
	if len(opts.Text) == 0 {
		if chosen.text, err = findText(columns, chosen.id); err != nil {
			return fail(err)
		}
		chosen.hasStem = len(chosen.text) > 1 && !isInputName(columns[chosen.text[1]].name)
	}
	chosen.isChat = isChatName(columns[chosen.text[0]].name)
	if err := chosen.chooseContent(columns, opts); err != nil {
		return fail(err)
	}
	return chosen, nil
}

// noteChoice names the compared columns, and the options that neither they nor the content have.
func (f *file) noteChoice(columns []column, chosen choice, opts Options) {
	f.compared = len(chosen.text)
	if last := columns[chosen.text[len(chosen.text)-1]]; last.isList || last.nested || chosen.isChat {
		f.compared = -1
	}
	switch {
	case columns[chosen.text[0]].name == "" && len(opts.Text) == 0:
	case len(chosen.text) == 1:
		f.notes = append(f.notes, "comparing the column "+labels(columns, chosen.text))
	default:
		f.notes = append(f.notes, "comparing the columns "+labels(columns, chosen.text)+" together")
	}
	options := optionColumns(columns, chosen.id)
	hasStem := slices.ContainsFunc(chosen.text, func(i int) bool { return !slices.Contains(options, i) })
	options = slices.DeleteFunc(options, func(i int) bool { return chosen.plan(columns, i).isRead() })
	if hasStem && len(options) > 0 {
		f.notes = append(f.notes, "--text leaves out the options in "+labels(columns, options)+", so questions that differ only there count as the same; name them too, if they matter")
	}
}

func labels(columns []column, indexes []int) string {
	names := make([]string, len(indexes))
	for k, i := range indexes {
		if names[k] = quote(columns[i].name); columns[i].name == "" {
			names[k] = strconv.Itoa(i + 1)
		}
	}
	return strings.Join(names, ", ")
}

// columnError lists the columns under the problem, so that the next try works.
func (f *file) columnError(problem string, columns []column) error {
	const most = 30
	var list strings.Builder
	for i, c := range columns[:min(len(columns), most)] {
		number := strconv.Itoa(i + 1)
		if c.nested {
			number = ""
		}
		fmt.Fprintf(&list, "\n%4s", number)
		if c.name != "" {
			fmt.Fprintf(&list, "  %s", quote(c.name))
		}
		if c.sample() != "" {
			fmt.Fprintf(&list, "  such as %s", quote(c.sample()))
		}
	}
	if len(columns) > most {
		fmt.Fprintf(&list, "\n      and %d more", len(columns)-most)
	}
	return usagef("%s: %s. The columns are:%s", f.name(), problem, list.String())
}

func matching(columns []column, match func(c column) bool) (indexes []int) {
	for i, c := range columns {
		if match(c) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// named returns the columns of exactly that name, or else of one like it.
func named(columns []column, name string) []int {
	if exact := matching(columns, func(c column) bool { return c.name == name }); exact != nil {
		return exact
	}
	if strings.Contains(name, ".-") { // a negative index, whose sign folding would lose
		return nil
	}
	return matching(columns, func(c column) bool { return c.name != "" && fold(c.name) == fold(name) })
}

func resolve(columns []column, flag, want string) (int, error) {
	if i, ok := position(want); ok {
		if i >= len(columns) || columns[i].nested {
			return 0, fmt.Errorf("%s %s is past the last column", flag, want)
		}
		return i, nil
	}
	switch found := named(columns, want); len(found) {
	case 0:
		return 0, fmt.Errorf("%s %s is no column's name", flag, quote(want))
	case 1:
		return found[0], nil
	default:
		return 0, fmt.Errorf("%s %s fits %d columns; give a position, with --header yes", flag, quote(want), len(found))
	}
}

// findText returns the column with a well-known name or the sole one, followed by
// those that complete it: an instruction's input, or a question's options.
func findText(columns []column, id int) ([]int, error) {
	tests := []func(name string) bool{isTextName, isChatName}
	for _, other := range otherTextNames {
		tests = append(tests, func(name string) bool { return bare(name) == other })
	}
	top := func(fits func(c column) bool) []int {
		return slices.DeleteFunc(matching(columns, fits), func(i int) bool { return i == id || columns[i].nested })
	}
	var found []int
	for _, fits := range append(tests, isTitleName) {
		found = top(func(c column) bool { return fits(c.name) && (bare(c.name) != user || roleOf(c, columns) == allContent) })
		if len(found) > 0 {
			break
		}
	}
	if len(found) == 0 {
		found = top(func(c column) bool { return c.name != "" || c.sample() != "" })
	}
	if len(found) > 1 && isTextName(columns[found[0]].name) {
		return nil, fmt.Errorf("the text could be in any of %s; name one or several with --text", labels(columns, found))
	}
	if len(found) != 1 {
		return nil, errNoTextName
	}
	switch name := bare(columns[found[0]].name); {
	case isTitleName(name):
		found[0] = bodyOf(columns, found[0], id)
	case name == "instruction" || name == "指令" || name == "prompt":
		found = append(found, top(func(c column) bool { return isInputName(c.name) })...)
	}
	return append(found, optionColumns(columns, found[0], id)...), nil
}

// bodyOf returns the column of prose that is longer than the title, or else the title.
func bodyOf(columns []column, title, id int) int {
	length := func(i int) int { return len(strings.Join(columns[i].values, "")) }
	isProse := func(value string) bool {
		return strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf })
	}
	body := title
	for i, c := range columns {
		_, isOption := optionLabel(c.name)
		isUnknown := !c.nested && !c.isList && i != id && !isOption && !isContentName(c.name) && roleOf(c, columns) == allContent
		isFilled := 10*len(c.values) >= 9*len(columns[title].values)
		if isUnknown && isFilled && c.mostlyHas(isProse) && length(i) > length(body) {
			body = i
		}
	}
	return body
}

// optionColumns puts the options in the order of their labels, so that files
// agree whatever the order of their columns.
func optionColumns(columns []column, except ...int) (found []int) {
	labelOf := map[int]string{}
	lettered := slices.ContainsFunc(columns, func(c column) bool { return bare(c.name) == "a" })
	for i, c := range columns {
		label, isOption := optionLabel(c.name)
		if len(bare(c.name)) == 1 && !lettered { // a lone d is more likely a date
			continue
		}
		if c.name == "" { // one heading merged over several columns
			label, isOption = labelOf[i-1]
		}
		if isOption && !c.nested && !slices.Contains(except, i) {
			labelOf[i], found = label, append(found, i)
		}
	}
	if len(found) == 1 && labelOf[found[0]] != "" && len(bare(columns[found[0]].name)) == 2 { // qa is no option without qb
		return nil
	}
	slices.SortStableFunc(found, func(a, b int) int {
		return cmp.Or(cmp.Compare(len(labelOf[a]), len(labelOf[b])), cmp.Compare(labelOf[a], labelOf[b]))
	})
	return found
}
