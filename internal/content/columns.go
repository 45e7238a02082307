package content

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/width"
)

// Columns are the content columns of a run. A nil one has none.
type Columns struct {
	byName map[string]Column // as the files spell it, and folded
}

// A Column is one of them, under whichever name.
type Column struct {
	Key    uint64 // equal for the cells that are compared with each other
	InPool bool   // the pool has it too, so it counts against the pool's records
}

// NewColumns takes the names of the inputs' content columns and the pool's. It
// returns nil if the inputs have none, since dropping then loses nothing.
func NewColumns(own, pool []string) *Columns {
	if len(own) == 0 {
		return nil
	}
	// One file's 答案 is another's answer, unless that leaves any doubt.
	ownAnswer, poolAnswer := soleAnswer(own), soleAnswer(pool)
	keyOf := func(name string) uint64 {
		if name = FoldName(name); name == poolAnswer && ownAnswer != "" {
			name = ownAnswer
		}
		return xxhash.Sum64String(name)
	}
	inPool := map[uint64]bool{}
	for _, name := range pool {
		inPool[keyOf(name)] = true
	}
	c, isOwn := &Columns{byName: map[string]Column{}}, map[uint64]bool{}
	for k, name := range slices.Concat(own, pool) {
		key := keyOf(name)
		if k < len(own) {
			isOwn[key] = true
		}
		if isOwn[key] {
			c.byName[name] = Column{key, inPool[key]}
			c.byName[FoldName(name)] = c.byName[name]
		}
	}
	return c
}

// soleAnswer returns the folded name of the column of answers, if there is just one.
func soleAnswer(names []string) (answer string) {
	for _, name := range names {
		switch name = FoldName(name); name {
		case answer:
		case "answer", "correctanswer", "答案", "正确答案", "参考答案", "标准答案", "正確答案":
			if answer != "" {
				return ""
			}
			answer = name
		}
	}
	return answer
}

// Named returns the column of a cell, unless the run does not count it.
func (c *Columns) Named(name string) (_ Column, counts bool) {
	if c == nil {
		return Column{}, false
	}
	column, counts := c.byName[name]
	if !counts { // a decision may have been made on a file that spells it another way
		column, counts = c.byName[FoldName(name)]
	}
	return column, counts
}

// ValueIn returns the value that some cells have in a column, or "".
func (c *Columns) ValueIn(cells Cells, wanted Column) string {
	for name, value := range cells.All() {
		column, counts := c.Named(name)
		if counts && column.Key == wanted.Key {
			return value
		}
	}
	return ""
}

// FoldName removes the differences between two ways to type one column name.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, width.Fold.String(name))
}
