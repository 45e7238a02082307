package shingle

import (
	"math/bits"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/normalize"
)

// hashWords returns a hash of each word, in the memory of hashes, which is as
// long as text. The capacity of text must be asm.WordStep more than that.
func hashWords(k asm.Kernel, hashes []uint64, text normalize.Text) []uint64 {
	var classes normalize.Classes
	n := 0
	for len(text) > 0 {
		classes.Read(k, text)
		firsts, lasts, length := wordBounds(text, &classes)
		n += k.HashWords(hashes[n:], text.Words(), firsts, lasts)
		if length == 0 { // the word is longer than a bitmap
			length = text.WordEnd(0)
			if !text[0].Is(normalize.Space) {
				hashes[n] = asm.HashWord(text[:length].Words())
				n++
			}
		}
		text = text[length:]
	}
	return hashes[:n]
}

// wordBounds has a bit for the first and the last character of each word at the start of a text, and
// returns how many characters those take. That ends most words without a loop, whose exit could not be
// predicted. Only where a mark or punctuation follows a word does normalize.Text.WordEnd have to tell.
func wordBounds(text normalize.Text, classes *normalize.Classes) (firsts, lasts uint64, length int) {
	letters, digits := classes.Of(normalize.Letter), classes.Of(normalize.Digit)
	spaces := classes.Of(normalize.Space)
	// A character has a bit in goesOn if the next is of the same word, or of the same run of spaces.
	goesOn := letters&(letters>>1) | digits&(digits>>1) | spaces&(spaces>>1)
	doubtful := (classes.Of(normalize.Mark) | classes.Of(normalize.Punctuation)) >> 1
	for doubtful != 0 {
		at := bits.TrailingZeros64(doubtful)
		last := min(text.WordEnd(at)-1, asm.WhereWidth)
		goesOn |= 1<<last - 1<<at
		doubtful &^= 1<<last<<1 - 1
	}
	ends := classes.All &^ goesOn
	if len(text) > asm.WhereWidth { // what follows the last character is not known
		ends &^= 1 << (asm.WhereWidth - 1)
	}
	length = bits.Len64(ends)
	starts := (ends<<1 | 1) & (1<<length - 1)
	// A bit that is added at the start of a run of spaces is carried to its end.
	ofSpaces := goesOn + starts&spaces
	return starts &^ spaces, ends &^ ofSpaces, length
}
