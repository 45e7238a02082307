package column

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
)

// SampleRows is how many records are looked at to tell a file's layout.
const SampleRows = 100

const maxTitleRows = 20

// A Sample is the first rows of a table that are not blank.
type Sample [][]string

// A Layout says what the top of a table means.
type Layout struct {
	Choice
	Plans []*Plan
	Skip  int // rows that are no records: the header and the titles above it
}

// Filled counts the cells of a row that are not blank.
func Filled(row []string) (n int) {
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// Commonest returns the commonest measure among the rows that reach least, and
// how many have it. Ties go to the greater.
func (s Sample) Commonest(measure func(row []string) int, least int) (value, rows int) {
	counts := map[int]int{}
	for _, row := range s {
		if v := measure(row); v >= least {
			counts[v]++
			if counts[v] > rows || counts[v] == rows && v > value {
				value, rows = v, counts[v]
			}
		}
	}
	return value, rows
}

// AskedNames returns the values of --text, --id and --keep that are not positions.
func AskedNames(o reading.Options) []string {
	return slices.DeleteFunc(append(slices.Clone(o.Text), o.ID, o.Rank), func(want string) bool {
		_, isPosition := Position(want)
		return want == "" || isPosition
	})
}

// IsHeaderless reports whether the options alone make the first row a record.
func IsHeaderless(o reading.Options) bool {
	return o.Header == "no" || o.Header == "" && len(o.Text) > 0 && len(AskedNames(o)) == 0
}

// NamedHeader returns the row that holds a name asked for, or else a well-known
// one, or -1.
func (s Sample) NamedHeader(opts reading.Options) int {
	asked := AskedNames(opts)
	isName := func(cell string) bool {
		if len(asked) > 0 {
			return fold(cell) == fold(asked[0])
		}
		return IsTextName(cell) || isTitleName(cell)
	}
	lone, widestAbove := -1, 0
	for i, row := range s[:min(len(s), maxTitleRows+1)] {
		width := Filled(row)
		at := slices.IndexFunc(row, isName)
		if at < 0 && i == 0 && len(asked) == 0 && width > 1 { // these are too common as words to be sought further down
			at = slices.IndexFunc(row, isOtherTextName)
		}
		// A title is a line, a label with its value, or narrower than the table.
		underTitles := len(asked) > 0 || widestAbove <= 2 && widestAbove <= width || widestAbove < width
		switch {
		case at < 0 || !underTitles || len(asked) == 0 && s.recurs(i, at):
		case width > 1:
			return i
		case lone < 0:
			lone = i // unless it is a title that happens to be a well-known name
		}
		widestAbove = max(widestAbove, width)
	}
	return lone
}

// recurs reports whether a cell is a common value of its column, such as the
// word "text" in a column of types, and so is no name.
func (s Sample) recurs(row, column int) bool {
	n := 0
	for _, other := range s {
		if column < len(other) && other[column] == s[row][column] && !slices.Equal(other, s[row]) {
			n++
		}
	}
	return n > len(s)/4
}

// firstFull returns the first row that is not a title.
func (s Sample) firstFull() int {
	usual, _ := s.Commonest(Filled, 1)
	return max(0, slices.IndexFunc(s, func(row []string) bool { return Filled(row) > usual/2 }))
}

// headerRow returns the row of the header, or -1. It is unsure of one that has no
// known name, and that the options do not promise.
func (s Sample) headerRow(sole, isText bool, opts reading.Options) (header int, unsure bool) {
	if IsHeaderless(opts) {
		return -1, false
	}
	header = s.NamedHeader(opts)
	hasAskedNames := len(AskedNames(opts)) > 0
	if header >= 0 && Filled(s[header]) == 1 && !sole && !hasAskedNames {
		// A name on its own above wider rows may be a title. In a text file the
		// rows are then compared whole, which is safe either way.
		usual, _ := s.Commonest(Filled, 1)
		mayBeTitle := len(opts.Text) > 0 || usual > 1 && (len(s[header]) > 1 || !isText)
		afterIndex := header == 0 && len(s[0]) == 2 && s[0][0] == "" && isText // as pandas saves one column
		if mayBeTitle && !afterIndex {
			header = -1
		}
	}
	// Without a header that can be told, a sole column is all records, and
	// any other table ends in an error that lists its likely names.
	promised := opts.Header == "yes" || hasAskedNames
	if header < 0 && (promised || !sole) {
		return s.firstFull(), !promised
	}
	return header, false
}

// FindLayout finds the header and the columns to read, and notes them in the file.
// sole says that the rows are one column, although some may look wider.
func FindLayout(f *batch.File, s Sample, sole bool, opts reading.Options) (l Layout, err error) {
	sole = sole || !slices.ContainsFunc(s, func(row []string) bool { return Filled(row) > 1 })
	header, unsure := s.headerRow(sole, f.Kind.IsText, opts)
	mayBeHeader := unsure && opts.TakesAll() // searched, it stays unless it has a test item
	if mayBeHeader {
		header, unsure = -1, false
	}
	l.Skip, f.Headerless = header+1, header < 0
	var columns []Column
	if header >= 0 {
		for _, name := range s[header] {
			columns = append(columns, Column{Name: strings.TrimSpace(name)})
		}
		sole = len(columns) == 1
	}
	for _, row := range s[l.Skip:] {
		if sole && f.Kind.IsText && len(opts.Text) == 0 && Filled(row) > 1 {
			row = row[:1]
		}
		for i, cell := range row {
			if i == len(columns) {
				columns = append(columns, Column{})
			}
			columns[i].AddValue(cell)
			columns[i].IsFirst = i == 0
		}
	}
	f.ColumnNames = TopNames(columns)
	if unsure {
		return l, UsageError(f, noTextName(opts).Error(), columns)
	}
	l.Choice, err = Choose(f, columns, opts)
	if err != nil {
		return l, err
	}
	if opts.Drops && !opts.Agree.None {
		if err := checkOneRowEach(f, columns, s[l.Skip:], l.Text[0]); err != nil {
			return l, err
		}
	}
	l.Plans = l.PlanAll(columns)
	l.Note(f, columns, opts)
	if header > 0 {
		title := strings.TrimSpace(strings.Join(s[0], " "))
		f.AddNote("what stands above the header, from %s on, is a title and is not compared", show.Quote(title))
	}
	if mayBeHeader {
		f.AddNote("searching the first row as a record; %s yes makes it a header", opts.Flag(option.Header))
	} else if header < 0 && !IsHeaderless(opts) {
		f.AddNote("comparing the only column, first row included; %s yes makes that row a header",
			opts.Flag(option.Header))
	}
	return l, nil
}
