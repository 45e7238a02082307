// Package merge lines up the columns of several files, so that their records make one table.
// The text and its options go by their place, and the other columns by their names.
package merge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/text/content"
)

// A Union is the columns of the table. It has to See every row before Settle, and can then Arrange them.
type Union struct {
	files   []*fileColumns
	byFile  map[*batch.File]*fileColumns
	columns []*tableColumn
	spreads bool // a list of options becomes a column for each

	keys    []key // of the row at hand
	repeats map[key]int
}

// A key tells the columns of one file apart.
type key struct {
	name     string
	textSlot int
	repeat   int // a JSON record may have a name twice
}

type fileColumns struct {
	*batch.File
	keys        []key // as they first appear
	into        map[key]*tableColumn
	mostListed  int  // options in one list
	hasUnlisted bool // options in columns of their own
	hasLoose    bool // in the place of a list of options, something else that is not empty
	listed      []*tableColumn
}

type tableColumn struct {
	name     string
	textSlot int
	place    int
}

// NewUnion is told whether the table's format can hold a list.
func NewUnion(nests bool) *Union {
	return &Union{byFile: map[*batch.File]*fileColumns{}, repeats: map[key]int{}, spreads: !nests}
}

// optionsIn returns the options of a cell that lists them all.
func optionsIn(f *batch.File, row []batch.Cell, k int) [][]byte {
	const afterStem = 2
	cell := row[k]
	if !f.HasOptions || cell.TextSlot != afterStem || !cell.IsJSON || !jsonscan.IsContainer(cell.Value) {
		return nil
	}
	if slices.ContainsFunc(row, func(other batch.Cell) bool { return other.TextSlot > afterStem }) {
		return nil
	}
	return pick.OptionsOf(cell.Value)
}

// keysOf is valid until its next call, and only as long as the row.
func (u *Union) keysOf(row []batch.Cell) []key {
	clear(u.repeats)
	u.keys = u.keys[:0]
	for _, cell := range row {
		first := key{name: cell.Name, textSlot: cell.TextSlot}
		u.keys = append(u.keys, key{cell.Name, cell.TextSlot, u.repeats[first]})
		u.repeats[first]++
	}
	return u.keys
}

// See notes the columns of a row.
func (u *Union) See(f *batch.File, row []batch.Cell) {
	own := u.byFile[f]
	if own == nil {
		own = &fileColumns{File: f, into: map[key]*tableColumn{}}
		u.byFile[f] = own
		u.files = append(u.files, own)
	}
	for k, cell := range u.keysOf(row) {
		if _, seen := own.into[cell]; !seen {
			cell.name = strings.Clone(cell.name)
			own.into[cell] = nil
			own.keys = append(own.keys, cell)
		}
		listed := len(optionsIn(f, row, k))
		own.mostListed = max(own.mostListed, listed)
		isEmpty := row[k].IsJSON && slices.Contains([]string{"null", "[]", "{}"}, string(row[k].Value))
		own.hasLoose = own.hasLoose || cell.textSlot == 2 && listed == 0 && !isEmpty
		own.hasUnlisted = own.hasUnlisted || f.HasOptions && cell.textSlot > 2
	}
}

// Width is the most columns that one file has shown so far.
func (u *Union) Width() int { return len(u.files[len(u.files)-1].keys) }

// Settle returns the names of the columns, which are as the first file that has each calls it.
func (u *Union) Settle() (names []string) {
	u.spreads = u.spreads || slices.ContainsFunc(u.files, func(f *fileColumns) bool { return f.hasUnlisted })
	for _, f := range u.files {
		u.place(f)
	}
	taken := map[string]bool{}
	for k, c := range u.columns {
		c.place = k
		name := c.name
		for n := 2; taken[name]; n++ {
			name = c.name + " (" + strconv.Itoa(n) + ")"
		}
		taken[name] = true
		names = append(names, name)
	}
	return names
}

// place finds or adds a column of the table for each column of a file.
func (u *Union) place(f *fileColumns) {
	var names []string
	for _, k := range f.keys {
		names = append(names, k.name)
	}
	taken := map[*tableColumn]bool{}
	for _, k := range f.keys {
		label, isOptions := column.OptionLabel(k.name)
		holdsAllOptions := isOptions && label == "" && k.textSlot == 2 && !f.hasUnlisted
		switch {
		case k.textSlot == 2 && u.spreads && f.mostListed > 0 && !f.hasUnlisted:
			for place := range f.mostListed {
				f.listed = append(f.listed, u.textColumn(place+2, column.OptionName(place)))
			}
			if f.hasLoose {
				f.into[k] = u.otherColumn(k.name, names, taken)
			}
		case k.repeat == 0 && (k.textSlot == 1 || k.textSlot > 1 && f.HasOptions && (!holdsAllOptions || !u.spreads)):
			f.into[k] = u.textColumn(k.textSlot, k.name)
		default:
			f.into[k] = u.otherColumn(k.name, names, taken)
		}
	}
}

// textColumn returns that of the stem or of an option. A new option follows the one before it.
func (u *Union) textColumn(slot int, name string) *tableColumn {
	at := len(u.columns)
	for k, c := range u.columns {
		if c.textSlot == slot {
			return c
		}
		if c.textSlot == slot-1 && slot > 1 {
			at = k + 1
			if start, isLettered := strings.CutSuffix(c.name, column.OptionName(max(slot-3, 0))); isLettered && slot > 2 {
				name = start + column.OptionName(slot-2) // 选项E after 选项D
			}
		}
	}
	if slot == 1 && name == column.NameAt(0) {
		name = batch.TextCell(nil).Name
	}
	u.columns = slices.Insert(u.columns, at, &tableColumn{name: name, textSlot: slot})
	return u.columns[at]
}

// otherColumn returns the column of that name, or else of one that means the same if the file leaves no doubt.
func (u *Union) otherColumn(name string, ofFile []string, taken map[*tableColumn]bool) *tableColumn {
	find := func(fits func(a, b string) bool) int {
		return slices.IndexFunc(u.columns, func(c *tableColumn) bool {
			return c.textSlot == 0 && !taken[c] && fits(c.name, name)
		})
	}
	at := find(func(a, b string) bool { return a == b })
	if at < 0 {
		at = find(func(a, b string) bool { return content.AreAlike(a, b) && content.CountAlike(ofFile, b) == 1 })
	}
	if at < 0 {
		at = len(u.columns)
		u.columns = append(u.columns, &tableColumn{name: name})
	}
	taken[u.columns[at]] = true
	return u.columns[at]
}

// Arrange puts the cells of a row into the table's columns.
func (u *Union) Arrange(into []batch.Cell, f *batch.File, row []batch.Cell) {
	clear(into)
	own := u.byFile[f]
	for k, cell := range u.keysOf(row) {
		var options [][]byte
		if own.listed != nil {
			options = optionsIn(f, row, k)
		}
		for place, option := range options {
			into[own.listed[place].place] = batch.Cell{Value: option, IsJSON: true}
		}
		if c := own.into[cell]; options == nil && c != nil {
			into[c.place] = row[k]
		}
	}
}
