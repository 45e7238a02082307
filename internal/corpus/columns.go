package corpus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
)

// A column is something in a file that --text, --id or --keep can name.
type column struct {
	name    string
	folded  string   // the name, once the columns are chosen from
	nested  bool     // reached by its path only; these come last
	isFirst bool     // in its table
	isList  bool     // some value is a list or an object
	values  []string // the start of each, in the first rows that fill it
}

// addValue adds a value to the sample, unless it is blank.
func (c *column) addValue(value string) {
	value = strings.TrimSpace(value)
	if value != "" {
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

// topNames lists the names of the columns that are not nested.
func topNames(columns []column) (names []string) {
	for _, c := range columns {
		if !c.nested {
			names = append(names, c.name)
		}
	}
	return names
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

// soleColumn is the choice for records that are just a text.
func soleColumn(opts Options) choice {
	return choice{text: []int{0}, id: -1, rank: -1, agreement: opts.Agree}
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
func choose(f *file, columns []column, opts Options) (choice, error) {
	chosen := choice{id: -1, rank: -1}
	fail := func(err error) (choice, error) { return chosen, columnError(f, err.Error(), columns) }
	for i := range columns {
		columns[i].folded = fold(columns[i].name)
	}
	var err error
	if opts.ID != "" {
		if chosen.id, err = resolve(columns, opts.flag(option.ID), opts.ID, opts); err != nil {
			return fail(err)
		}
	}
	if opts.Rank != "" {
		if chosen.rank, err = resolve(columns, option.Keep, opts.Rank, opts); err != nil {
			return fail(err)
		}
	}
	for _, want := range opts.Text {
		i, err := resolve(columns, opts.flag(option.Text), want, opts)
		if err != nil {
			return fail(err)
		}
		chosen.text = append(chosen.text, i)
	}
	if len(opts.Text) == 0 {
		if chosen.text, err = findText(columns, chosen.id, opts); err != nil {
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

// note names the compared columns, and the options that neither they nor the content have.
func (c choice) note(f *file, columns []column, opts Options) {
	f.Compared = len(c.text)
	if last := columns[c.text[len(c.text)-1]]; last.isList || last.nested || c.isChat {
		f.Compared = -1
	}
	switch {
	case columns[c.text[0]].name == "" && len(opts.Text) == 0:
	case len(c.text) == 1:
		f.addNote("comparing the column %s", labels(columns, c.text))
	default:
		f.addNote("comparing the columns %s together", labels(columns, c.text))
	}
	options := optionColumns(columns, c.id)
	hasStem := slices.ContainsFunc(c.text, func(i int) bool { return !slices.Contains(options, i) })
	options = slices.DeleteFunc(options, func(i int) bool { return c.plan(columns, i).isRead() })
	if hasStem && len(options) > 0 {
		f.addNote("%s leaves out the options in %s, so questions that differ only there count as the same; "+
			"name them too, if they matter", opts.flag(option.Text), labels(columns, options))
	}
}

func labels(columns []column, indexes []int) string {
	names := make([]string, len(indexes))
	for k, i := range indexes {
		names[k] = quote(columns[i].name)
		if columns[i].name == "" {
			names[k] = strconv.Itoa(i + 1)
		}
	}
	return strings.Join(names, ", ")
}

// columnError lists the columns under the problem, so that the next try works.
func columnError(f *file, problem string, columns []column) error {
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
	return option.Errorf("%s: %s. The columns are:%s", f.name(), problem, list.String())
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

func resolve(columns []column, flag option.Name, want string, opts Options) (int, error) {
	if i, ok := position(want); ok {
		if i >= len(columns) || columns[i].nested {
			return 0, fmt.Errorf("%s %s is past the last column", flag, want)
		}
		return i, nil
	}
	found := named(columns, want)
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("%s %s is no column's name", flag, quote(want))
	case 1:
		return found[0], nil
	default:
		return 0, fmt.Errorf("%s %s fits %d columns; give a position, with %s yes",
			flag, quote(want), len(found), opts.flag(option.Header))
	}
}
