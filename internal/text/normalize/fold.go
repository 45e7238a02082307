package normalize

import (
	"math/bits"
	"slices"

	"github.com/neardup/neardup/asm"
)

// Fold returns the form of s that is cut into shingles, reusing the memory of
// buf. It is in lower case, and has lost nearly all punctuation, whatever that meant.
func (n *Normalizer) Fold(buf Text, s string) (Text, error) {
	if n.Verbatim {
		return n.Text(buf, s)
	}
	text, classes, _, err := n.decodeComposed(&lowerTable, buf, n.Cut(s))
	switch {
	case err != nil:
		return text, err
	case !classes.Is(Letter | Unspaced | Digit):
		return onlyMarks(text), nil
	case classes.Is(Space | Punctuation):
		text = n.closeGaps(text, classes)
	}
	if classes.Is(separator) {
		return trimEndings(text), nil
	}
	return trimEnding(text), nil
}

// closeGaps leaves at most one character of each gap, in place.
func (n *Normalizer) closeGaps(text Text, classes Char) Text {
	written, read := 0, 0
	for from := 0; from < len(text); from = max(from+asm.WhereWidth, read) {
		for gaps := n.doubts(text[from:], classes); gaps != 0; gaps &= ^uint64(0) << uint(read-from) {
			start := from + bits.TrailingZeros64(gaps)
			if written < read {
				copy(text[written:], text[read:start])
			}
			written += start - read
			read = text.skip(start+1, Space|Punctuation)
			left, right := text.At(written-1), text.At(read)
			if !(left | right).Is(Unspaced) {
				text[written] = joint(left, text[start:read], right)
				written += int(min(text[written], 1))
			}
		}
	}
	if written == read {
		return text
	}
	return text[:written+copy(text[written:], text[read:])]
}

// joint returns the character that stays of a gap, or zero for none.
func joint(left Char, gap Text, right Char) Char {
	switch {
	case (left & right).Is(Digit): // 1.5, 3:1 and 1 23 stay apart from whole numbers
		return gap[min(gap.skip(0, Space), len(gap)-1)].orSpace()
	case !left.Is(Letter|Mark) || !right.Is(Letter):
		return 0
	case len(gap) == 1 && gap[0].Rune() == '\'': // we're is one word
		return gap[0]
	}
	return space
}

// orSpace turns every kind of white space into the plain one.
func (c Char) orSpace() Char {
	if c.Is(Space) {
		return space
	}
	return c
}

// trimEndings is trimEnding for each column, in place.
func trimEndings(text Text) Text {
	trimmed := text[:0]
	for {
		end := slices.IndexFunc(text, func(c Char) bool { return c.Is(separator) })
		if end < 0 {
			return append(trimmed, trimEnding(text)...)
		}
		between := text[end]
		trimmed = append(trimmed, trimEnding(text[:end])...)
		trimmed = append(trimmed, between)
		text = text[end+1:]
	}
}
