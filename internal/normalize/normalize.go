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
	s = n.Cut(s)
	whole := subject{raw: s}
	text, classes, err := n.decode(buf[:0], s, &whole.hints)
	if err != nil || n.Verbatim {
		return text, err
	}
	if classes.Is(composing) {
		text, classes, _ = n.decode(text[:0], norm.NFC.String(text.String()), &whole.hints)
	}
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
		if w += copy(text[w:], n.column(text[from:to], classes, &whole)); to < len(text) {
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
		// Punctuation is all that such a text has to say: ？？？ or ;-)
		return slices.DeleteFunc(text, func(c Char) bool { return c.Is(Space) })
	case s.isLiteral(len(text), classes):
		for text[len(text)-1].Is(Space) {
			text = text[:len(text)-1]
		}
		return text[:copy(text, text[text.skip(0, Space):])]
	case classes.Is(Space | Punctuation | upper):
		text = n.respell(text, s)
	}
	return trimEnding(text)
}

// decode appends the characters of s, and returns all their classes and hints together.
func (n *Normalizer) decode(text Text, s string, hinted *hint) (_ Text, classes Char, err error) {
	var h hint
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
		h |= hints[c%Char(len(hints))]
		w++
	}
	*hinted = h
	return text[:w], classes, nil
}

// respell settles case, spaces and punctuation, in place.
func (n *Normalizer) respell(text Text, s *subject) Text {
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
			if word := text[start:w]; !s.caseIsValue(text[:start], word, text[end:]) {
				n.lower(word)
			}
		case c == space && w > 0 && (text[w-1] & text.At(i+1)).Is(Letter):
			text[w] = c
			w++
			i++
		default:
			end := text.skip(i+1, Space|Punctuation)
			w += copy(text[w:], s.keptOf(text[:w], text[i:end], text[end:]))
			i = end
		}
	}
	return text[:w]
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
