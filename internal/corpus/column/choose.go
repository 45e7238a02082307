package column

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A Column is something in a file that --text, --id or --keep can name.
type Column struct {
	Name    string
	folded  string   // the name, once the columns are chosen from
	Nested  bool     // reached by its path only; these come last
	IsFirst bool     // in its table
	IsList  bool     // some value is a list or an object
	Values  []string // the start of each, in the first rows that fill it
}

// AddValue adds a value to the sample, unless it is blank.
func (c *Column) AddValue(value string) {
	value = strings.TrimSpace(value)
	if value != "" {
		c.Values = append(c.Values, value)
	}
}

// sample returns a value, or "" if none is known.
func (c Column) sample() string {
	if len(c.Values) == 0 {
		return ""
	}
	return c.Values[0]
}

// TopNames lists the names of the columns that are not nested.
func TopNames(columns []Column) (names []string) {
	for _, c := range columns {
		if !c.Nested {
			names = append(names, c.Name)
		}
	}
	return names
}

// A Choice is the columns that are read, as indexes.
type Choice struct {
	Text             []int
	ID, Weight, Rank int  // -1 for none
	HasStem          bool // the first text column is the question, and the others its options
	IsChat           bool // the first text column is named like one
	HasSeveral       bool // a record has several test items, which lie anywhere within the text columns

	WholeRows  bool // as in reading.Options
	EveryField bool // likewise
	TakesAll   bool // with EveryField: the text has the other columns too, after those of Text

	Agreement           reading.Agreement
	Agreed, disregarded []int
}

// Sole is the choice for records that are just a text.
func Sole(opts reading.Options) Choice {
	sole := newChoice(opts)
	sole.Text = []int{0}
	return sole
}

func newChoice(opts reading.Options) Choice {
	return Choice{
		ID: -1, Weight: -1, Rank: -1, Agreement: opts.Agree,
		WholeRows: opts.WholeRows, EveryField: opts.EveryField, TakesAll: opts.TakesAll(),
	}
}

// All returns the text columns, and then the others that were asked for.
func (c Choice) All() []int {
	return slices.DeleteFunc(append(slices.Clone(c.Text), c.ID, c.Weight, c.Rank), func(i int) bool { return i < 0 })
}

// Position returns the index that a flag's value means, if it is a number.
func Position(value string) (index int, ok bool) {
	n, err := strconv.Atoi(value)
	return n - 1, err == nil && 0 < n && n <= source.MaxColumns
}

// Choose applies --text, --id and --keep, or finds the text by its name.
func Choose(f *batch.File, columns []Column, opts reading.Options) (Choice, error) {
	chosen := newChoice(opts)
	fail := func(err error) (Choice, error) { return chosen, UsageError(f, err.Error(), columns) }
	for i := range columns {
		columns[i].folded = fold(columns[i].Name)
	}
	var err error
	if opts.ID != "" {
		chosen.ID, err = resolve(columns, opts.Flag(option.ID), opts.ID, opts)
		if err != nil {
			return fail(err)
		}
	}
	if opts.Rank != "" {
		chosen.Rank, err = resolve(columns, option.Keep, opts.Rank, opts)
		if err != nil {
			return fail(err)
		}
	}
	if _, isPosition := Position(opts.Weight); isPosition || opts.Weight != "" && named(columns, opts.Weight) != nil {
		chosen.Weight, err = resolve(columns, option.Weight, opts.Weight, opts)
		if err != nil {
			return fail(err)
		}
	}
	for _, want := range opts.Text {
		i, err := resolve(columns, opts.Flag(option.Text), want, opts)
		if err != nil {
			return fail(err)
		}
		chosen.Text = append(chosen.Text, i)
	}
	if len(opts.Text) == 0 {
		err = chosen.chooseText(columns, opts)
		if err != nil && chosen.TakesAll && len(columns) > 0 { // any column may then come first
			chosen.Text, err = []int{0}, nil
		}
		if err != nil {
			return fail(err)
		}
		if opts.IsTest && !chosen.HasSeveral || opts.EveryField {
			chosen.Text = intoQuestion(columns, chosen.Text)
		}
		chosen.HasStem = len(chosen.Text) > 1 && !isInputName(columns[chosen.Text[1]].Name)
	}
	chosen.IsChat = IsChatName(columns[chosen.Text[0]].Name)
	if err := chosen.chooseContent(columns, opts); err != nil {
		return fail(err)
	}
	return chosen, nil
}

// Note names the compared columns, and the options that neither they nor the content have.
func (c Choice) Note(f *batch.File, columns []Column, opts reading.Options) {
	f.HasWeights = f.HasWeights || c.Weight >= 0
	f.Compared, f.TextColumns = len(c.Text), nil
	for _, i := range c.Text {
		f.TextColumns = append(f.TextColumns, columns[i].Name)
	}
	f.HasOptions = len(c.Text) > 1 && !c.IsChat && !slices.ContainsFunc(c.Text[1:], func(i int) bool {
		name, _, _ := strings.Cut(columns[i].Name, ".") // a path may lead into the options
		_, isOption := OptionLabel(name)
		return !isOption && !c.HasStem
	})
	if last := columns[c.Text[len(c.Text)-1]]; last.IsList || last.Nested || c.IsChat {
		f.Compared = -1
	}
	f.HasSeveral = c.HasSeveral
	if c.HasSeveral {
		f.AddNote("each question within a record is an item, as in %s", labels(columns, []int{questionsIn(columns)}))
	}
	if c.EveryField || c.HasSeveral {
		return
	}
	switch {
	case columns[c.Text[0]].Name == "" && len(opts.Text) == 0:
	case len(c.Text) == 1:
		f.AddNote("comparing the column %s", labels(columns, c.Text))
	default:
		f.AddNote("comparing the columns %s together", labels(columns, c.Text))
	}
	options := optionsFor(columns, opts, c.ID)
	hasStem := slices.ContainsFunc(c.Text, func(i int) bool { return !slices.Contains(options, i) })
	options = slices.DeleteFunc(options, func(i int) bool { return c.Plan(columns, i).Counts() })
	if hasStem && len(options) > 0 {
		f.AddNote("%s leaves out the options in %s, so questions that differ only there count as the same; "+
			"name them too, if they matter", opts.Flag(option.Text), labels(columns, options))
	}
}

func labels(columns []Column, indexes []int) string {
	names := make([]string, len(indexes))
	for k, i := range indexes {
		names[k] = show.Quote(columns[i].Name)
		if columns[i].Name == "" {
			names[k] = strconv.Itoa(i + 1)
		}
	}
	return strings.Join(names, ", ")
}

// UsageError lists the columns under the problem, so that the next try works.
func UsageError(f *batch.File, problem string, columns []Column) error {
	const most = 30
	var list strings.Builder
	for i, c := range columns[:min(len(columns), most)] {
		number := strconv.Itoa(i + 1)
		if c.Nested {
			number = ""
		}
		fmt.Fprintf(&list, "\n%4s", number)
		if c.Name != "" {
			fmt.Fprintf(&list, "  %s", show.Quote(c.Name))
		}
		if c.sample() != "" {
			fmt.Fprintf(&list, "  such as %s", show.Quote(c.sample()))
		}
	}
	if len(columns) > most {
		fmt.Fprintf(&list, "\n      and %d more", len(columns)-most)
	}
	return option.Errorf("%s: %s. The columns are:%s", f.Name(), problem, list.String())
}

func matching(columns []Column, match func(c Column) bool) (indexes []int) {
	for i, c := range columns {
		if match(c) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// named returns the columns of exactly that name, or else of one like it.
func named(columns []Column, name string) []int {
	if exact := matching(columns, func(c Column) bool { return c.Name == name }); exact != nil {
		return exact
	}
	if strings.Contains(name, ".-") { // a negative index, whose sign folding would lose
		return nil
	}
	return matching(columns, func(c Column) bool { return c.Name != "" && fold(c.Name) == fold(name) })
}

func resolve(columns []Column, flag option.Name, want string, opts reading.Options) (int, error) {
	if i, ok := Position(want); ok {
		if i >= len(columns) || columns[i].Nested {
			return 0, fmt.Errorf("%s %s is past the last column", flag, want)
		}
		return i, nil
	}
	found := named(columns, want)
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("%s %s is no column's name", flag, show.Quote(want))
	case 1:
		return found[0], nil
	default:
		return 0, fmt.Errorf("%s %s fits %d columns; give a position, with %s yes",
			flag, show.Quote(want), len(found), opts.Flag(option.Header))
	}
}
