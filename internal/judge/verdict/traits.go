package verdict

import (
	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Traits are hashes of what makes a text conflict with a similar one. Under
// zero Traits nothing conflicts.
type Traits struct {
	numbers, negations uint64
	bag, order         uint64 // of the characters, spaces aside
}

// Class is equal for texts with the same numbers and negations.
func (t *Traits) Class() uint64 { return t.numbers + shingle.Mix(t.negations) }

// ConflictWith returns why two similar texts conflict, or "" if they do not.
func (t *Traits) ConflictWith(o *Traits) (reason string) {
	switch {
	case t.numbers != o.numbers:
		return "the numbers differ"
	case t.negations != o.negations:
		return "the negations differ"
	case t.bag == o.bag && t.order != o.order:
		return "the same characters stand in another order"
	}
	return ""
}

// WhyConflict is ConflictWith for a single pair of normalised texts.
func (e *Examiner) WhyConflict(a, b normalize.Text) (reason string) {
	first, second := e.Traits(a), e.Traits(b)
	return first.ConflictWith(&second)
}

// Between returns the verdict of two different texts that reach the threshold.
func Between(a, b *Traits) Verdict {
	if a.ConflictWith(b) != "" {
		return Conflict
	}
	return Similar
}

// mayMatter spares most Chinese characters a closer look, by their low bits.
var mayMatter = func() (table [1024]bool) {
	for _, r := range normalize.Numerals + "半" + negations {
		table[int(r)%len(table)] = true
	}
	return table
}()

// Examiner holds one goroutine's scratch memory.
type Examiner struct{ numbers, negations []byte }

// Traits reads a normalised text.
func (e *Examiner) Traits(text normalize.Text) (t Traits) {
	e.numbers, e.negations = e.numbers[:0], e.negations[:0]
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c.Is(normalize.Letter):
			i = e.readWord(text, i)
		case c.Is(normalize.Unspaced) && !mayMatter[int(c)%len(mayMatter)]:
			i++
		case isNumeric(c):
			i = e.readNumber(text, i)
		default:
			if isChineseNegation(text, i) {
				e.negations = text[i : i+1].AppendUTF8(e.negations)
			}
			i++
		}
	}
	for _, c := range text {
		if !c.Is(normalize.Space) {
			h := shingle.Mix(uint64(c))
			t.bag += h
			t.order = t.order*0x9E3779B97F4A7C15 + t.order>>32 + h
		}
	}
	t.numbers, t.negations = xxhash.Sum64(e.numbers), xxhash.Sum64(e.negations)
	return t
}
