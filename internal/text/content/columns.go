package content

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/width"
)

// Columns are the content columns of a run. A nil one has none.
type Columns struct {
	byName     map[string]Column // as the files spell it, and folded
	byLikeness map[string]Column // for the names that the inputs give to a listed column
}

// A Column is one of them, under whichever name.
type Column struct {
	Key    uint64 // equal for the cells that are compared with each other
	InPool bool   // the pool has it too, so it counts against the pool's records
	// MayBeAnswer holds for those whose names say so, and for all if no name does.
	MayBeAnswer bool
}

// NewColumns takes the names of the inputs' content columns and the pool's. It
// returns nil if the inputs have none, since dropping then loses nothing.
func NewColumns(own, pool []string) *Columns {
	if len(own) == 0 {
		return nil
	}
	// One file's 答案 is another's answer, unless that leaves any doubt.
	ownName := map[string]string{} // for a name of the pool
	for _, names := range synonyms {
		ownOne, poolOne := soleAmong(own, names), soleAmong(pool, names)
		if ownOne != "" && poolOne != "" {
			ownName[poolOne] = ownOne
		}
	}
	keyOf := func(name string) uint64 {
		name = FoldName(name)
		return xxhash.Sum64String(cmp.Or(ownName[name], name))
	}
	inPool := map[uint64]bool{}
	for _, name := range pool {
		inPool[keyOf(name)] = true
	}
	c, isOwn := &Columns{map[string]Column{}, map[string]Column{}}, map[uint64]bool{}
	hasAnswer := slices.ContainsFunc(own, isAnswerName)
	for k, name := range slices.Concat(own, pool) {
		key := keyOf(name)
		if k < len(own) {
			isOwn[key] = true
		}
		if isOwn[key] {
			c.byName[name] = Column{key, inPool[key], !hasAnswer || isAnswerName(name)}
			c.byName[FoldName(name)] = c.byName[name]
		}
	}
	// The inputs may have one column under several names, of which only the first is listed.
	for _, names := range synonyms {
		if sole := soleAmong(own, names); sole != "" {
			c.byLikeness[names[0]] = c.byName[sole]
		}
	}
	for _, name := range pool {
		_, has := c.byName[FoldName(name)]
		if _, isListed := c.byLikeness[Likeness(name)]; isListed && !has { // the pool tells it from the listed one
			c.byName[FoldName(name)] = Column{keyOf(name), true, !hasAnswer || isAnswerName(name)}
		}
	}
	return c
}

// synonyms are the folded names that files give to one kind of content.
var synonyms = [][]string{
	{"answer", "answers", "ans", "correct", "correctanswer", "solution", "output", "response", "completion",
		"答案", "正确答案", "参考答案", "标准答案", "正確答案", "回答"},
	{"image", "images", "img", "imageurl", "imgurl", "picture", "pictures", "pic", "figure", "图片", "圖片", "配图", "图"},
	{"explanation", "explain", "explains", "analysis", "rationale", "解析", "答案解析", "题目解析", "解释", "详解"},
	{"passage", "context", "材料"},
}

// Likeness is equal for the names that may stand for one column.
func Likeness(name string) string {
	bare := BareName(name)
	for _, names := range synonyms {
		if slices.Contains(names, bare) {
			return names[0]
		}
	}
	return FoldName(name)
}

// AreAlike reports whether two names may stand for one column.
func AreAlike(a, b string) bool { return Likeness(a) == Likeness(b) }

func isAnswerName(name string) bool {
	return AreAlike(name, "answer") || strings.Contains(FoldName(name), "answer") || strings.Contains(name, "答案")
}

// CountAlike counts names by their Likeness.
func CountAlike(names []string) map[string]int {
	counts := map[string]int{}
	for _, name := range names {
		counts[Likeness(name)]++
	}
	return counts
}

// soleAmong returns the folded name of the column that has one of these names, if there is just one.
func soleAmong(columns, names []string) (sole string) {
	for _, name := range columns {
		name = FoldName(name)
		if name == sole || !slices.Contains(names, BareName(name)) {
			continue
		}
		if sole != "" {
			return ""
		}
		sole = name
	}
	return sole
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
	if !counts {
		column, counts = c.byLikeness[Likeness(name)]
	}
	return column, counts
}

// Values are the cells of one record, by column. The zero value has none.
type Values struct{ byKey map[uint64]string }

// Read replaces the values by those of the cells that count.
func (v *Values) Read(columns *Columns, cells Cells) {
	if v.byKey == nil {
		v.byKey = map[uint64]string{}
	}
	clear(v.byKey)
	for name, value := range cells.All() {
		column, counts := columns.Named(name)
		if counts && v.byKey[column.Key] == "" {
			v.byKey[column.Key] = value
		}
	}
}

// In returns the value in a column, or "".
func (v *Values) In(column Column) string { return v.byKey[column.Key] }

// FoldName removes the differences between two ways to type one column name.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, width.Fold.String(name))
}

// BareName is FoldName without what import templates add, as in "*题干(必填):".
func BareName(name string) string {
	name = strings.Trim(FoldName(name), "*:.、")
	if at := strings.IndexAny(name, "([【"); at > 0 && strings.TrimRight(name, ")]】") != name {
		return name[:at]
	}
	return strings.Trim(name, "()[]【】")
}
