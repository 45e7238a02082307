// Package normalize decodes texts and evens out their spelling, in three steps.
//
// The fold is cheap and blunt. Every text gets one, and matches are found by it.
//
// The normal form is careful. It never changes a value: when in doubt a character
// stays, which at worst sends a pair to review. Only texts that match get one.
//
// MarkBetween sees two texts at once, and so can tell whether a capital or a
// comma that their normal forms have lost was telling them apart.
package normalize

import (
	"errors"
	"math/bits"
	"regexp"
	"slices"

	"github.com/neardup/neardup/asm"
)

// ErrInvalidUTF8 is the only error of a Normalizer.
var ErrInvalidUTF8 = errors.New("not valid UTF-8")

// Options say what a Normalizer does besides decoding.
type Options struct {
	Verbatim bool             // leave the spelling as it is
	Ignore   []*regexp.Regexp // removed first, in order
}

// Normalizer holds one goroutine's scratch memory.
type Normalizer struct {
	Options
	Kernel asm.Kernel // changes only the speed
	points []uint16
}

// New returns a Normalizer.
func New(opts Options) *Normalizer {
	return &Normalizer{Options: opts, Kernel: asm.Best()}
}

// Text returns the normal form of s, reusing the memory of buf.
func (n *Normalizer) Text(buf Text, s string) (Text, error) {
	s = n.Cut(s)
	if n.Verbatim {
		text, _, _, err := n.decode(&verbatimTable, buf, s)
		return text, err
	}
	text, classes, hinted, err := n.decodeComposed(&plainTable, buf, s)
	if err != nil {
		return text, err
	}
	whole := subject{raw: s, hints: hinted}
	if !classes.Is(separator) {
		return n.column(text, classes, &whole), nil
	}

	// Each column is a text of its own: an option may be one mark, or one symbol.
	whole.isOption = true
	w := 0
	for from := 0; from <= len(text); {
		to := from
		for classes, whole.quotes = 0, (openQuotes{}); to < len(text) && !text[to].Is(separator); to++ {
			classes |= text[to]
		}
		w += copy(text[w:], n.column(text[from:to], classes, &whole))
		if to < len(text) {
			text[w] = text[to]
			w++
		}
		from = to + 1
	}
	return text[:w], nil
}

// Cut removes what the Ignore patterns match.
func (o *Options) Cut(s string) string {
	for _, pattern := range o.Ignore {
		s = pattern.ReplaceAllLiteralString(s, "")
	}
	return s
}

// column normalises decoded text in place, given all its classes together.
func (n *Normalizer) column(text Text, classes Char, s *subject) Text {
	switch {
	case !classes.Is(Letter | Unspaced | Digit):
		return onlyMarks(text)
	case s.isLiteral(len(text), classes):
		for text[len(text)-1].Is(Space) {
			text = text[:len(text)-1]
		}
		return text[:copy(text, text[text.skip(0, Space):])]
	case classes.Is(Space | Punctuation | upper):
		text = n.respell(text, classes, s)
	}
	return trimEnding(text)
}

// onlyMarks is for a text whose punctuation is all that it has to say: ？？？ or ;-)
func onlyMarks(text Text) Text {
	return slices.DeleteFunc(text, func(c Char) bool { return c.Is(Space) })
}

// respell settles case, spaces and punctuation, in place.
func (n *Normalizer) respell(text Text, classes Char, s *subject) Text {
	w, i := 0, 0 // text[:w] is what has become of text[:i]
	keepUpTo := func(end int) {
		if w < i {
			copy(text[w:], text[i:end])
		}
		w, i = w+end-i, end
	}
	for from := 0; from < len(text); from = max(from+asm.WhereWidth, i) {
		for doubts := n.doubts(text[from:], classes); doubts != 0; doubts &= ^uint64(0) << uint(i-from) {
			keepUpTo(from + bits.TrailingZeros64(doubts))
			switch {
			case text[i].Is(upper):
				start := w
				for start > 0 && text[start-1].Is(Letter) {
					start--
				}
				keepUpTo(text.skip(i+1, Letter))
				if word := text[start:w]; !s.caseIsValue(text[:start], word, text[i:]) {
					lower(word)
				}
			default:
				end := text.skip(i+1, Space|Punctuation)
				for _, c := range s.keptOf(text[:w], text[i:end], text[end:]) {
					text[w] = c
					w++
				}
				i = end
			}
		}
	}
	keepUpTo(len(text))
	return text[:w]
}

// doubts has a bit for each capital, space and mark of punctuation at the start
// of text, but for the plain spaces between two letters, which stay.
func (n *Normalizer) doubts(text Text, classes Char) uint64 {
	doubts := text.Where(n.Kernel, Space|Punctuation|upper, 0) ^ (1<<min(len(text), asm.WhereWidth) - 1)
	if classes.Is(Letter) && classes.Is(Space) {
		letters := text.Where(n.Kernel, Letter, Letter)
		doubts &^= letters << 1 & text.Where(n.Kernel, ^Char(0), space) & (letters >> 1)
	}
	return doubts
}

// trimEnding removes the empty brackets that end an exam question, and the
// tildes that end a friendly one. After Latin letters they are code, and stay.
func trimEnding(text Text) Text {
	n := len(text)
	if text.At(n-1).Rune() == ')' && text.At(n-2).Rune() == '(' {
		n -= 2
	}
	for text.At(n-1).Rune() == '~' {
		n--
	}
	if text.At(n - 1).Is(Unspaced) {
		return text[:n]
	}
	return text
}
