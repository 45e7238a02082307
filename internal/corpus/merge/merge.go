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

// The text slots of a stem and of its first option.
const (
	stemSlot   = 1
	optionSlot = 2
)

// A Union is the columns of the table. It has to See every row before Settle, and can then Arrange them.
type Union struct {
	files   []*fileColumns
	byFile  map[*batch.File]*fileColumns
	columns []*tableColumn
	others  map[string][]*tableColumn // those that are no part of the text, by the likeness of their names
	spreads bool                      // a list of options becomes a column for each

	keys     []key // of the row at hand
	repeats  map[key]int
	byLetter map[string]int // what slotByLetter has found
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
	return &Union{
		byFile:   map[*batch.File]*fileColumns{},
		others:   map[string][]*tableColumn{},
		spreads:  !nests,
		repeats:  map[key]int{},
		byLetter: map[string]int{},
	}
}

// optionsIn returns the options of a cell that lists them all.
func optionsIn(f *batch.File, row []batch.Cell, k int) [][]byte {
	cell := row[k]
	if !f.HasOptions || cell.TextSlot != optionSlot || !cell.IsJSON || !jsonscan.IsContainer(cell.Value) {
		return nil
	}
	if slices.ContainsFunc(row, func(other batch.Cell) bool { return other.TextSlot > optionSlot }) {
		return nil
	}
	return pick.OptionsOf(cell.Value)
}

// keysOf is valid until its next call, and only as long as the row.
func (u *Union) keysOf(f *batch.File, row []batch.Cell) []key {
	clear(u.repeats)
	u.keys = u.keys[:0]
	goByLetter := f.HasOptions && u.areLettered(row)
	for _, cell := range row {
		if goByLetter && cell.TextSlot > stemSlot {
			cell.TextSlot = u.slotByLetter(cell.Name)
		}
		first := key{name: cell.Name, textSlot: cell.TextSlot}
		u.keys = append(u.keys, key{cell.Name, cell.TextSlot, u.repeats[first]})
		u.repeats[first]++
	}
	return u.keys
}

// areLettered reports whether each option of a row has a letter of its own. It then
// keeps that letter where the file lacks one before it, since the answer goes by letters.
func (u *Union) areLettered(row []batch.Cell) bool {
	var seen uint32 // a bit for each slot
	for _, cell := range row {
		if cell.TextSlot <= stemSlot {
			continue
		}
		slot := u.slotByLetter(cell.Name)
		if slot == 0 || seen&(1<<slot) != 0 {
			return false
		}
		seen |= 1 << slot
	}
	return true
}

// slotByLetter is 0 for a column whose name has no letter of an option.
func (u *Union) slotByLetter(name string) int {
	slot, isKnown := u.byLetter[name]
	if isKnown {
		return slot
	}
	if label, ok := column.OptionLabel(name); ok && len(label) == 1 && 'a' <= label[0] && label[0] <= 'z' {
		slot = optionSlot + int(label[0]-'a')
	}
	u.byLetter[strings.Clone(name)] = slot
	return slot
}

// See notes the columns of a row.
func (u *Union) See(f *batch.File, row []batch.Cell) {
	own := u.byFile[f]
	if own == nil {
		own = &fileColumns{File: f, into: map[key]*tableColumn{}}
		u.byFile[f] = own
		u.files = append(u.files, own)
	}
	for k, cell := range u.keysOf(f, row) {
		if _, seen := own.into[cell]; !seen {
			cell.name = strings.Clone(cell.name)
			own.into[cell] = nil
			own.keys = append(own.keys, cell)
		}
		listed := len(optionsIn(f, row, k))
		own.mostListed = max(own.mostListed, listed)
		isEmpty := row[k].IsJSON && slices.Contains([]string{"null", "[]", "{}"}, string(row[k].Value))
		own.hasLoose = own.hasLoose || cell.textSlot == optionSlot && listed == 0 && !isEmpty
		own.hasUnlisted = own.hasUnlisted || f.HasOptions && cell.textSlot > optionSlot
	}
}

// Width is how many columns the file of the last row needs so far.
func (u *Union) Width() int {
	last := u.files[len(u.files)-1]
	if u.spreads {
		return max(len(last.keys), last.mostListed)
	}
	return len(last.keys)
}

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
	alike, taken := content.CountAlike(names), map[*tableColumn]bool{}
	for _, k := range f.keys {
		label, isOptions := column.OptionLabel(k.name)
		holdsAllOptions := isOptions && label == "" && k.textSlot == optionSlot && !f.hasUnlisted
		isOneOption := k.textSlot > stemSlot && f.HasOptions && (!holdsAllOptions || !u.spreads)
		switch {
		case k.textSlot == optionSlot && u.spreads && f.mostListed > 0 && !f.hasUnlisted:
			for place := range f.mostListed {
				f.listed = append(f.listed, u.textColumn(optionSlot+place, column.OptionName(place)))
			}
			if f.hasLoose {
				f.into[k] = u.otherColumn(k.name, alike, taken)
			}
		case k.repeat == 0 && (k.textSlot == stemSlot || isOneOption):
			f.into[k] = u.textColumn(k.textSlot, k.name)
		default:
			f.into[k] = u.otherColumn(k.name, alike, taken)
		}
	}
}

// textColumn returns that of the stem or of an option. A new option follows those before it.
func (u *Union) textColumn(slot int, name string) *tableColumn {
	at, before := len(u.columns), 0
	for k, c := range u.columns {
		if c.textSlot == slot {
			return c
		}
		if before < c.textSlot && c.textSlot < slot {
			at, before = k+1, c.textSlot
		}
	}
	if before >= optionSlot {
		start, isLettered := strings.CutSuffix(u.columns[at-1].name, column.OptionName(before-optionSlot))
		if isLettered {
			name = start + column.OptionName(slot-optionSlot) // 选项E after 选项D
		}
	}
	if slot == stemSlot && name == column.NameAt(0) {
		name = batch.TextCell(nil).Name
	}
	u.columns = slices.Insert(u.columns, at, &tableColumn{name: name, textSlot: slot})
	return u.columns[at]
}

// otherColumn returns the column of that name, or else of one that means the same if the file leaves no doubt.
func (u *Union) otherColumn(name string, alikeInFile map[string]int, taken map[*tableColumn]bool) *tableColumn {
	likeness := content.Likeness(name)
	alike := u.others[likeness]
	at := slices.IndexFunc(alike, func(c *tableColumn) bool { return c.name == name && !taken[c] })
	if at < 0 && len(alike) > 0 && alikeInFile[likeness] == 1 {
		at = 0
	}
	if at < 0 {
		at, alike = len(alike), append(alike, &tableColumn{name: name})
		u.others[likeness], u.columns = alike, append(u.columns, alike[at])
	}
	taken[alike[at]] = true
	return alike[at]
}

// Arrange puts the cells of a row into the table's columns.
func (u *Union) Arrange(into []batch.Cell, f *batch.File, row []batch.Cell) {
	clear(into)
	own := u.byFile[f]
	for k, cell := range u.keysOf(f, row) {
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
