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

// Aspects is a set of the traits.
type Aspects uint8

// The aspects.
const (
	Numbers Aspects = 1 << iota
	Negations
	Order
)

// Class is equal for texts that agree in some aspects. The order has no part in it.
func (t *Traits) Class(of Aspects) (class uint64) {
	if of&Numbers != 0 {
		class += t.numbers
	}
	if of&Negations != 0 {
		class += shingle.Mix(t.negations)
	}
	return class
}

// Differing returns the aspects in which two texts conflict.
func (t *Traits) Differing(o *Traits) (aspects Aspects) {
	if t.numbers != o.numbers {
		aspects |= Numbers
	}
	if t.negations != o.negations {
		aspects |= Negations
	}
	if t.bag == o.bag && t.order != o.order {
		aspects |= Order
	}
	return aspects
}

// Reason names the first of the aspects, or is "" if there is none.
func (a Aspects) Reason() string {
	switch {
	case a&Numbers != 0:
		return "the numbers differ"
	case a&Negations != 0:
		return "the negations differ"
	case a&Order != 0:
		return "the same characters stand in another order"
	}
	return ""
}

// Differing is Traits.Differing for a single pair of normalised texts.
func (e *Examiner) Differing(a, b normalize.Text) Aspects {
	first, second := e.Traits(a), e.Traits(b)
	return first.Differing(&second)
}

// WhyConflict returns why two similar texts conflict, or "" if they do not.
func (e *Examiner) WhyConflict(a, b normalize.Text) (reason string) {
	return e.Differing(a, b).Reason()
}

// Between returns the verdict of two different texts that reach the threshold.
func Between(a, b *Traits) Verdict {
	if a.Differing(b) != 0 {
		return Conflict
	}
	return Similar
}

// mayMatter spares most Chinese characters a closer look, by their low bits.
var mayMatter = func() (table [1024]bool) {
	for _, r := range normalize.Numerals + "半" + negations + japaneseNegations {
		table[int(r)%len(table)] = true
	}
	return table
}()

// Examiner holds one goroutine's scratch memory.
type Examiner struct {
	numbers, negations []byte
	plainWords         [256]uint64 // the hashes of some words that were found to be neither
}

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
			} else if isJapaneseNegation(text, i) {
				e.negations = append(e.negations, "ない"...)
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
