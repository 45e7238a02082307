package shingle

import (
	"encoding/binary"
	"math/bits"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/normalize"
)

// wordStep is how many characters of a word are hashed at once.
const wordStep = 8

// hashWords returns a hash of each word, in the memory of hashes, which is as
// long as text. The capacity of text must be wordStep more than that.
func hashWords(k asm.Kernel, hashes []uint64, text normalize.Text) []uint64 {
	var classes normalize.Classes
	n := 0
	for from := 0; from < len(text); {
		stretch := text[from:]
		classes.Read(k, stretch)
		firsts, lasts, doubtful := wordBounds(&classes)
		unspaced := classes.Of(normalize.Unspaced) &^ doubtful
		end := asm.WhereWidth - 1 // the last character's follower is not known
		for firsts != 0 {
			first, last := bits.TrailingZeros64(firsts), bits.TrailingZeros64(lasts)%64
			if (unspaced|doubtful)>>last&1 == 0 {
				hashes[n] = hashWord(stretch[first : last+1])
				n++
				firsts, lasts = firsts&(firsts-1), lasts&(lasts-1)
				continue
			}
			next := first + bits.TrailingZeros64(^(unspaced >> first))
			if next > first { // each is a word by itself
				n += hashEach(hashes[n:], stretch[first:next])
			} else if next = stretch.WordEnd(first); !stretch[first].Is(normalize.Space) {
				hashes[n] = hashAnyWord(stretch[first:next])
				n++
			}
			end = max(end, next)
			firsts, lasts = firsts&^(1<<next-1), lasts&^(1<<next-1)
		}
		from += end
	}
	return hashes[:n]
}

// wordBounds has a bit for the first and the last character of each word. That ends most words without a loop,
// whose exit could not be predicted. Where the last is doubtful, the word may go on, and WordEnd must tell.
func wordBounds(classes *normalize.Classes) (firsts, lasts, doubtful uint64) {
	const final = 1 << (asm.WhereWidth - 1)
	letters, digits := classes.Of(normalize.Letter), classes.Of(normalize.Digit)
	goesOn := letters&(letters>>1) | digits&(digits>>1)
	beforeMark := classes.Of(normalize.Mark) >> 1
	doubtful = beforeMark | classes.Of(normalize.Punctuation)>>1 | final
	inWords := classes.All&^classes.Of(normalize.Space) | beforeMark // a mark belongs even to a space
	return inWords &^ (goesOn << 1) &^ final, inWords &^ goesOn, doubtful
}

func hashEach(hashes []uint64, characters normalize.Text) int {
	hashes = hashes[:len(characters)]
	for i, c := range characters {
		hashes[i] = Mix(uint64(c))
	}
	return len(characters)
}

// hashAnyWord is hashWord, or hashEach for a word that it would take.
func hashAnyWord(word normalize.Text) uint64 {
	if len(word) == 1 && word[0].Is(normalize.Unspaced) {
		return Mix(uint64(word[0]))
	}
	return hashWord(word)
}

// wordMasks keeps the first so many characters of a step.
var wordMasks = func() (masks [wordStep + 1][4 * wordStep]byte) {
	for n := range masks {
		for i := range 4 * n {
			masks[n][i] = 0xFF
		}
	}
	return masks
}()

// hashWord takes one step for most words, whatever their length.
func hashWord(word normalize.Text) (h uint64) {
	for ; ; word = word[wordStep:] {
		chars, mask := (*[4 * wordStep]byte)(word[:wordStep].Bytes()), &wordMasks[min(len(word), wordStep)]
		two := func(at int) uint64 {
			return binary.LittleEndian.Uint64(chars[at:]) & binary.LittleEndian.Uint64(mask[at:])
		}
		// No two characters equal one of these constants, so no factor is zero.
		h = foldedProduct(two(0)^0xA0761D6478BD642F, two(8)^0xE7037ED1A0B428DB) +
			foldedProduct(two(16)^0x8EBC6AF09C88C6E3, two(24)^0x589965CC75374CC3) + h
		if len(word) <= wordStep {
			return h
		}
		h = Mix(h)
	}
}

func foldedProduct(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}
