package corpus

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
)

// sampleRows is how many records are looked at to tell a file's layout.
const sampleRows = 100

const maxTitleRows = 20

// A sample is the first rows of a table that are not blank.
type sample [][]string

// A layout says what the top of a table means.
type layout struct {
	choice
	plans []*columnPlan
	skip  int // rows that are no records: the header and the titles above it
}

// filled counts the cells of a row that are not blank.
func filled(row []string) (n int) {
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// commonest returns the commonest measure among the rows that reach least, and
// how many have it. Ties go to the greater.
func (s sample) commonest(measure func(row []string) int, least int) (value, rows int) {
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

// askedNames returns the values of --text, --id and --keep that are not positions.
func askedNames(o Options) []string {
	return slices.DeleteFunc(append(slices.Clone(o.Text), o.ID, o.Rank), func(want string) bool {
		_, isPosition := position(want)
		return want == "" || isPosition
	})
}

// isHeaderless reports whether the options alone make the first row a record.
func isHeaderless(o Options) bool {
	return o.Header == "no" || o.Header == "" && len(o.Text) > 0 && len(askedNames(o)) == 0
}

// namedHeader returns the row that holds a name asked for, or else a well-known
// one, or -1.
func (s sample) namedHeader(opts Options) int {
	asked := askedNames(opts)
	isName := func(cell string) bool {
		if len(asked) > 0 {
			return fold(cell) == fold(asked[0])
		}
		return isTextName(cell) || isTitleName(cell)
	}
	lone, widestAbove := -1, 0
	for i, row := range s[:min(len(s), maxTitleRows+1)] {
		width := filled(row)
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
func (s sample) recurs(row, column int) bool {
	n := 0
	for _, other := range s {
		if column < len(other) && other[column] == s[row][column] && !slices.Equal(other, s[row]) {
			n++
		}
	}
	return n > len(s)/4
}

// firstFull returns the first row that is not a title.
func (s sample) firstFull() int {
	usual, _ := s.commonest(filled, 1)
	return max(0, slices.IndexFunc(s, func(row []string) bool { return filled(row) > usual/2 }))
}

// headerRow returns the row of the header, or -1. It is unsure of one that has no
// known name, and that the options do not promise.
func (s sample) headerRow(sole, isText bool, opts Options) (header int, unsure bool) {
	if isHeaderless(opts) {
		return -1, false
	}
	header = s.namedHeader(opts)
	hasAskedNames := len(askedNames(opts)) > 0
	if header >= 0 && filled(s[header]) == 1 && !sole && !hasAskedNames {
		// A name on its own above wider rows may be a title. In a text file the
		// rows are then compared whole, which is safe either way.
		usual, _ := s.commonest(filled, 1)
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

// layOut finds the header and the columns to read, and notes them in the file.
// sole says that the rows are one column, although some may look wider.
func layOut(f *file, s sample, sole bool, opts Options) (l layout, err error) {
	sole = sole || !slices.ContainsFunc(s, func(row []string) bool { return filled(row) > 1 })
	header, unsure := s.headerRow(sole, f.kind.isText, opts)
	l.skip, f.Headerless = header+1, header < 0
	var columns []column
	if header >= 0 {
		for _, name := range s[header] {
			columns = append(columns, column{name: strings.TrimSpace(name)})
		}
		sole = len(columns) == 1
	}
	for _, row := range s[l.skip:] {
		if sole && f.kind.isText && len(opts.Text) == 0 && filled(row) > 1 {
			row = row[:1]
		}
		for i, cell := range row {
			if i == len(columns) {
				columns = append(columns, column{})
			}
			columns[i].addValue(cell)
			columns[i].isFirst = i == 0
		}
	}
	f.ColumnNames = topNames(columns)
	if unsure {
		return l, columnError(f, noTextName(opts).Error(), columns)
	}
	l.choice, err = choose(f, columns, opts)
	if err != nil {
		return l, err
	}
	if opts.Drops && !opts.Agree.None {
		if err := checkOneRowEach(f, columns, s[l.skip:], l.text[0]); err != nil {
			return l, err
		}
	}
	l.plans = l.planAll(columns)
	l.note(f, columns, opts)
	if header > 0 {
		title := strings.TrimSpace(strings.Join(s[0], " "))
		f.addNote("what stands above the header, from %s on, is a title and is not compared", quote(title))
	}
	if header < 0 && !isHeaderless(opts) {
		f.addNote("comparing the only column, first row included; %s yes makes that row a header", opts.flag(option.Header))
	}
	return l, nil
}
