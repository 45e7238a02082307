package contain

import "strings"

// A look is all that a search can see of an item.
type look struct {
	hash      uint64
	benchmark int32
	operators string // of a short one
}

// tellCopies finds each item's original. It also marks the items of which StockItems different
// ones look the same: what sets them apart is symbols, so their words are only an instruction.
func (x *Index) tellCopies(texts []string) {
	firsts := make(map[look]int32, len(x.items))
	later := map[int32][]int32{} // by the first of their look
	for number := range int32(len(x.items)) {
		it := &x.items[number]
		it.original = number
		seen := look{hash: it.hash, benchmark: it.benchmark}
		if x.isShort(it) {
			seen.operators = operatorsOf(texts[number])
		}
		if first, isKnown := firsts[seen]; isKnown {
			later[first] = append(later[first], number)
		} else {
			firsts[seen] = number
		}
	}
	for first, others := range later {
		x.tellApart(append([]int32{first}, others...), texts)
	}
}

// tellApart is for the items of one look. Case and spaces make no other text.
func (x *Index) tellApart(numbers []int32, texts []string) {
	originals := map[string]int32{}
	for _, number := range numbers {
		text := strings.ToLower(strings.Join(strings.Fields(texts[number]), ""))
		if _, isKnown := originals[text]; !isKnown {
			originals[text] = number
		}
		x.items[number].original = originals[text]
	}
	for _, number := range numbers {
		x.items[number].isAlike = len(originals) >= StockItems
	}
}
