package asm

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// WordStep is how many characters of a word are hashed at once.
const WordStep = 8

// No two characters equal one of these, so no factor of a step is zero.
const (
	wordKey0, wordKey1 = 0xA0761D6478BD642F, 0xE7037ED1A0B428DB
	wordKey2, wordKey3 = 0x8EBC6AF09C88C6E3, 0x589965CC75374CC3
)

// stepMultiplier stirs the hash between two steps, so that their order counts.
const stepMultiplier = 0x9E3779B97F4A7C15

// stepMasks keeps the first so many characters of a step.
var stepMasks = func() (masks [WordStep + 1][4 * WordStep]byte) {
	for n := range masks {
		for i := range 4 * n {
			masks[n][i] = 0xFF
		}
	}
	return masks
}()

// HashWords is HashWord for the words among the first WhereWidth characters of a text, and returns
// their number. firsts has a bit for the first character of each, and lasts for its last.
func (k Kernel) HashWords(hashes []uint64, text []uint32, firsts, lasts uint64) int {
	count := bits.OnesCount64(firsts)
	_, _ = hashes[:count], text[:bits.Len64(lasts)+WordStep]
	switch {
	case !k.hasAVX2() || count == 0:
		hashWordsGo(hashes, text, firsts, lasts)
	case count < WhereWidth/2:
		hashWordsAVX2(hashes, text, firsts, lasts)
	default: // nearly all have one character, as in Chinese, so the few others are done again
		hashSinglesAVX2(hashes, text, firsts)
		for from, to := firsts&^lasts, lasts&^firsts; from != 0; from, to = from&(from-1), to&(to-1) {
			before := bits.OnesCount64(firsts & (from&-from - 1))
			hashWordsAVX2(hashes[before:], text, from&-from, to&-to)
		}
	}
	return count
}

func hashWordsGo(hashes []uint64, text []uint32, firsts, lasts uint64) {
	for n := 0; firsts != 0; n++ {
		hashes[n] = HashWord(text[bits.TrailingZeros64(firsts) : bits.TrailingZeros64(lasts)+1])
		firsts &= firsts - 1
		lasts &= lasts - 1
	}
}

// HashWord takes one step for most words, whatever their length. The capacity of word must be WordStep more than that.
func HashWord(word []uint32) (h uint64) {
	for ; ; word = word[WordStep:] {
		chars := (*[4 * WordStep]byte)(unsafe.Pointer((*[WordStep]uint32)(word[:WordStep])))
		mask := &stepMasks[min(len(word), WordStep)]
		two := func(at int) uint64 {
			return binary.LittleEndian.Uint64(chars[at:]) & binary.LittleEndian.Uint64(mask[at:])
		}
		h += foldedProduct(two(0)^wordKey0, two(8)^wordKey1) + foldedProduct(two(16)^wordKey2, two(24)^wordKey3)
		if len(word) <= WordStep {
			return h
		}
		h = foldedProduct(h, stepMultiplier)
	}
}

func foldedProduct(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}
