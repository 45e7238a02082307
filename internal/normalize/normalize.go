// Package normalize decodes texts and evens out their spelling. It never
// changes a value: when in doubt a character stays, which at worst sends a
// pair to review.
package normalize

import (
	"errors"
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ErrInvalidUTF8 is the only error of Normalizer.Text.
var ErrInvalidUTF8 = errors.New("not valid UTF-8")

// Options say what a Normalizer does besides decoding.
type Options struct {
	Verbatim bool             // leave the spelling as it is
	Ignore   []*regexp.Regexp // removed first, in order
}

// Normalizer holds one goroutine's tables.
type Normalizer struct {
	Options
	table *table
}

// New returns a Normalizer.
func New(opts Options) *Normalizer {
	if opts.Verbatim {
		return &Normalizer{opts, newTable(classify)}
	}
	return &Normalizer{opts, newTable(classifyFolded)}
}

// Text returns the normal form of s, reusing the memory of buf.
func (n *Normalizer) Text(buf Text, s string) (Text, error) {
	for _, pattern := range n.Ignore {
		s = pattern.ReplaceAllLiteralString(s, "")
	}
	text, classes, err := n.decode(buf[:0], s)
	if err != nil || n.Verbatim {
		return text, err
	}
	if classes.Is(composing) {
		text, classes, _ = n.decode(text[:0], norm.NFC.String(text.String()))
	}
	switch {
	case !classes.Is(Letter | Unspaced | Digit):
		// Punctuation is all that such a text has to say: ？？？ or ;-)
		return slices.DeleteFunc(text, func(c Char) bool { return c.Is(Space) }), nil
	case classes.Is(Space | Punctuation | upper):
		text = n.respell(text)
	}
	return trimAnswerBlank(text), nil
}

// decode appends the characters of s, and returns all their classes together.
func (n *Normalizer) decode(text Text, s string) (_ Text, classes Char, err error) {
	w := len(text)
	text = slices.Grow(text, len(s))
	text = text[:cap(text)]
	for i := 0; i < len(s); {
		var c Char
		if b := s[i]; b < utf8.RuneSelf {
			c = n.table.ascii[b]
			i++
		} else if b-0xE4 < 6 && i+2 < len(s) && (s[i+1]^0x80)|(s[i+2]^0x80) < 0x40 {
			// U+4000 to U+9FFF, nearly every Han character, needs no table.
			c = Char(b&0xF)<<12 | Char(s[i+1]^0x80)<<6 | Char(s[i+2]^0x80) | Unspaced
			i += 3
		} else {
			r, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 {
				return text[:0], 0, ErrInvalidUTF8
			}
			i += size
			// No replacement has more characters than the original has bytes.
			if c = n.table.lookup(r); c == replaced {
				for _, r := range fold(r) {
					text[w] = n.table.lookup(r)
					classes |= text[w]
					w++
				}
				continue
			}
		}
		text[w] = c
		classes |= c
		w++
	}
	return text[:w], classes, nil
}

// respell settles case, spaces and punctuation, in place.
func (n *Normalizer) respell(text Text) Text {
	var quotes openQuotes
	w := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case !c.Is(Space | Punctuation | upper):
			text[w] = c
			w++
			i++
		case c.Is(upper):
			start := w
			for start > 0 && text[start-1].Is(Letter) {
				start--
			}
			end := text.skip(i+1, Letter)
			w += copy(text[w:], text[i:end])
			i = end
			if word := text[start:w]; !caseIsValue(text[:start], word, text[end:]) {
				n.lower(word)
			}
		case c == space && w > 0 && (text[w-1] & text.At(i+1)).Is(Letter):
			text[w] = c
			w++
			i++
		default:
			end := text.skip(i+1, Space|Punctuation)
			w += copy(text[w:], quotes.keptOf(text[:w], text[i:end], text[end:]))
			i = end
		}
	}
	return text[:w]
}

// trimAnswerBlank removes the empty brackets that end an exam question. After
// a Latin word they are a function call, and stay.
func trimAnswerBlank(text Text) Text {
	n := len(text)
	if text.At(n-1).Rune() == ')' && text.At(n-2).Rune() == '(' && text.At(n-3).Is(Unspaced) {
		return text[:n-2]
	}
	return text
}
