package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var errNoTextName = errors.New("no header names the text in a well-known way; choose it with --text, by name or position")

// A column is something in a file that --text, --id or --keep can name.
type column struct {
	name, sample string
	nested       bool // reached by its path only; these come last
}

// A choice is the columns that are read, as indexes.
type choice struct {
	text     []int
	id, rank int  // -1 for none
	hasStem  bool // the first text column is the question, and the others its options
}

// all returns the text columns, and then the others that were asked for.
func (c choice) all() []int {
	return slices.DeleteFunc(append(slices.Clone(c.text), c.id, c.rank), func(i int) bool { return i < 0 })
}

// fields sorts out the values of the columns that all returns.
func (c *choice) fields(values [][]byte, cells *tuple) (f fields) {
	for _, value := range values[:len(c.text)] {
		cells.add(value)
	}
	if f.text = c.join(cells); c.id >= 0 {
		f.id = values[len(c.text)]
	}
	if c.rank >= 0 {
		f.rank = values[len(values)-1]
	}
	return f
}

// join returns the text of the cells. Options without a stem have none: their
// question is a picture, or stands in a row above.
func (c *choice) join(cells *tuple) []byte {
	stemless := c.hasStem && blank(cells.cells[0])
	if text := cells.text(); !stemless {
		return text
	}
	return nil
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
		chosen.hasStem = len(chosen.text) > 1
	}
	return chosen, nil
}

// noteChoice names the columns that were chosen without --text, or the options
// that --text leaves out.
func (f *file) noteChoice(columns []column, chosen choice, opts Options) {
	f.compared = len(chosen.text)
	switch {
	case len(opts.Text) > 0:
		options := optionColumns(columns, chosen.id)
		hasStem := slices.ContainsFunc(chosen.text, func(i int) bool { return !slices.Contains(options, i) })
		if options = slices.DeleteFunc(options, func(i int) bool { return slices.Contains(chosen.text, i) }); hasStem && len(options) > 0 {
			f.notes = append(f.notes, "--text leaves out the options in "+labels(columns, options)+", so questions that differ only there count as the same; name them too, if they matter")
		}
	case columns[chosen.text[0]].name == "":
	case len(chosen.text) == 1:
		f.notes = append(f.notes, "comparing the column "+labels(columns, chosen.text))
	default:
		f.notes = append(f.notes, "comparing the columns "+labels(columns, chosen.text)+" together")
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
		if c.sample != "" {
			fmt.Fprintf(&list, "  such as %s", quote(c.sample))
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

// findText returns the column with a well-known name or the sole one, followed
// by the option columns: exam questions often differ in nothing else.
func findText(columns []column, id int) ([]int, error) {
	var found []int
	for _, fits := range []func(c column) bool{
		func(c column) bool { return isTextName(c.name) },
		func(c column) bool { return isTitleName(c.name) },
		func(c column) bool { return c.name != "" || c.sample != "" },
	} {
		found = slices.DeleteFunc(matching(columns, fits), func(i int) bool { return i == id || columns[i].nested })
		if len(found) > 0 {
			break
		}
	}
	if len(found) > 1 && isTextName(columns[found[0]].name) {
		return nil, fmt.Errorf("the text could be in any of %s; name one or several with --text", labels(columns, found))
	}
	if len(found) != 1 {
		return nil, errNoTextName
	}
	return append(found, optionColumns(columns, found[0], id)...), nil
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
	slices.SortStableFunc(found, func(a, b int) int {
		return cmp.Or(cmp.Compare(len(labelOf[a]), len(labelOf[b])), cmp.Compare(labelOf[a], labelOf[b]))
	})
	return found
}
