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
	n := 0
	for i := 0; i < len(text); {
		// A bitmap of the letters ends most words without a loop, whose exit could not be predicted.
		from, others := i, ^text[i:].Where(k, normalize.Letter, normalize.Letter)
		for limit := min(from+asm.WhereWidth, len(text)); i < limit; {
			first := text[i]
			if first.Is(normalize.Unspaced) && !text.At(i+1).Is(normalize.Mark) {
				count := hashUnspaced(hashes[n:], text[i:])
				i, n = i+count, n+count
				continue
			}
			end := i + bits.TrailingZeros64(others>>(uint(i-from)%64)|1<<(uint(limit-i-1)%64)<<1)
			next := end + 1
			if end == i || !text.At(end).Is(normalize.Space) || !text.At(next).Is(normalize.Letter) {
				end = text.WordEnd(max(end-1, i))
				next = end
			}
			if !first.Is(normalize.Space) {
				hashes[n] = hashWord(text[i:end])
				n++
			}
			i = next
		}
	}
	return hashes[:n]
}

// hashUnspaced hashes the characters at the start of a text that are words by themselves, and counts them.
func hashUnspaced(hashes []uint64, text normalize.Text) int {
	hashes = hashes[:len(text)]
	for i, c := range text {
		if !c.Is(normalize.Unspaced) {
			if c.Is(normalize.Mark) { // which belongs to the character before
				return i - 1
			}
			return i
		}
		hashes[i] = Mix(uint64(c))
	}
	return len(text)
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
