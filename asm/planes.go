package asm

import "math/bits"

// Planes has a bitmap for each of eight neighbouring bits of some words. Bit i of a bitmap is from word i.
type Planes [8]uint64

// Planes takes the bits from the lowest one given on, of the first WhereWidth words.
// Past the end of words, the bitmaps are undefined. Like Where, it is fastest with spare capacity.
func (k Kernel) Planes(planes *Planes, words []uint32, lowest int) {
	if k.hasAVX2() && cap(words) >= WhereWidth {
		planesAVX2(planes, (*[WhereWidth]uint32)(words[:WhereWidth]), lowest)
		return
	}
	planesGo(planes, words[:min(len(words), WhereWidth)], lowest)
}

func planesGo(planes *Planes, words []uint32, lowest int) {
	*planes = Planes{}
	for from := 0; from < len(words); from += 8 {
		var eight uint64 // a byte of each word
		for i, word := range words[from:min(from+8, len(words))] {
			eight |= uint64(byte(word>>(lowest&31))) << (8 * i & 63)
		}
		// The product gathers the lowest bit of every byte in the highest byte.
		const lowestBits, gather = 0x0101010101010101, 0x0102040810204080
		for plane := range planes {
			planes[plane] |= (eight >> plane & lowestBits) * gather >> 56 << (from & 63)
		}
	}
}

// Squeeze copies those of the first n words of from whose bit in kept is set, and returns their number.
// It puts blank in place of those whose bit in blanked is set too. n is at most WhereWidth, and kept has
// no bit past it. The words may move towards the start of their own array, where those from n on stay whole.
func (k Kernel) Squeeze(to, from []uint32, n int, kept, blanked uint64, blank uint32) int {
	_, _ = to[:n], from[:n]
	switch {
	case k == AVX512:
		squeezeAVX512(to, from, kept, blanked, blank)
	case k.hasAVX2() && cap(to) >= n+8 && cap(from) >= n+8:
		squeezeAVX2(to, from, n, kept, blanked, blank)
	default:
		squeezeGo(to, from, kept, blanked, blank)
	}
	return bits.OnesCount64(kept)
}

func squeezeGo(to, from []uint32, kept, blanked uint64, blank uint32) {
	for n := 0; kept != 0; n++ {
		i := bits.TrailingZeros64(kept)
		word := from[i]
		if blanked>>i&1 != 0 {
			word = blank
		}
		to[n] = word
		kept &= kept - 1
	}
}
