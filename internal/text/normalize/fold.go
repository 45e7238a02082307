package normalize

import (
	"math/bits"
	"slices"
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
		text = n.closeGaps(text)
	}
	if classes.Is(separator) {
		return trimEndings(text), nil
	}
	return trimEnding(text), nil
}

// closeGaps leaves at most one character of each gap, in place. A gap is a run of spaces and punctuation.
func (n *Normalizer) closeGaps(text Text) Text {
	var classes Classes
	written := 0
	for read := 0; read < len(text); {
		stretch := text[read:]
		classes.Read(n.Kernel, stretch)
		gaps := classes.Of(Space) | classes.Of(Punctuation)
		length := bits.Len64(classes.All &^ gaps) // so that no gap is cut in two
		if length == 0 {
			read += shortenGap(stretch)
			continue
		}
		joints, spaces := jointsOf(stretch, &classes, text.At(written-1))
		kept := classes.All&^gaps | joints
		written += n.Kernel.Squeeze(text[written:].Words(), stretch.Words(), length, kept, spaces, uint32(space))
		read += length
	}
	return text[:written]
}

// shortenGap takes a text that starts with a long gap, or is one. It returns how many characters to pass over.
func shortenGap(text Text) int {
	end := text.skip(0, Space|Punctuation)
	if end == len(text) {
		return end
	}
	// Two characters are left, which come to the same joint as all of them.
	text[end-2] = text[min(text.skip(0, Space), end-1)]
	return end - 2
}

// jointsOf has a bit for the character that stays of each gap, if any does, and one for those that become a
// plain space. It takes the character before the stretch, and passes over a gap at the stretch's end.
func jointsOf(stretch Text, classes *Classes, before Char) (joints, spaces uint64) {
	marks, letters, digits := classes.Of(Punctuation), classes.Of(Letter), classes.Of(Digit)
	gaps := classes.Of(Space) | marks
	// A bit that is added at the start of a gap is carried to the character after it.
	afterLetter := ((letters|classes.Of(Mark))<<1 | bitIf(before.Is(Letter|Mark))) & gaps
	afterDigit := (digits<<1 | bitIf(before.Is(Digit))) & gaps
	spaces = (gaps + afterLetter) & letters >> 1
	joints = spaces

	for single := spaces & afterLetter & marks; single != 0; single &= single - 1 {
		if at := bits.TrailingZeros64(single); stretch[at].Rune() == '\'' { // we're is one word
			spaces &^= 1 << at
		}
	}
	// 1.5, 3:1 and 1 23 stay apart from whole numbers, by the gap's first mark or else a space.
	for ; afterDigit != 0; afterDigit &= afterDigit - 1 {
		first := afterDigit & -afterDigit
		after := (gaps + first) &^ gaps
		within := marks & (after - first)
		switch {
		case after&digits == 0:
		case within != 0:
			joints |= within & -within
		default:
			joints, spaces = joints|first, spaces|first
		}
	}
	return joints, spaces
}

func bitIf(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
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
