package asm

import (
	"os"
	"unsafe"
)

// DecodeWidth is how many bytes Decode takes at once.
const DecodeWidth = 16

var pageMask = uintptr(os.Getpagesize() - 1)

// Decode stores the code points of s in points, which must be DecodeWidth
// longer than s, and returns their number. It returns -1 unless s is UTF-8 of
// at most three bytes a character. Surrogates pass, and are the caller's to refuse.
func (k Kernel) Decode(points []uint16, s string) int {
	_ = points[len(s)+DecodeWidth-1]
	// The kernel reads past the end of s, which is harmless within a page.
	last := uintptr(unsafe.Pointer(unsafe.StringData(s))) + uintptr(len(s)) - 1
	if k.hasAVX2() && s != "" && last&pageMask+DecodeWidth+1 <= pageMask {
		return decodeAVX2(points, s)
	}
	return decodeGo(points, s)
}

func decodeGo(points []uint16, s string) (n int) {
	for i := 0; i < len(s); n++ {
		switch lead := uint16(s[i]); {
		case lead < 0x80:
			points[n] = lead
			i++
		case lead>>4 == 0xE && i+2 < len(s):
			second, third := uint16(s[i+1]^0x80), uint16(s[i+2]^0x80)
			points[n] = lead<<12 | second<<6 | third
			if second|third >= 0x40 || points[n] < 0x800 {
				return -1
			}
			i += 3
		case 0xC2 <= lead && lead < 0xE0 && i+1 < len(s) && s[i+1]^0x80 < 0x40:
			points[n] = lead&0x1F<<6 | uint16(s[i+1]^0x80)
			i += 2
		default:
			return -1
		}
	}
	return n
}

// WhereWidth is the most words that Where looks at.
const WhereWidth = 64

// Where sets bit i if the bits of words[i] under the mask equal want. It is
// fastest if words has a capacity of WhereWidth, whatever its length.
func (k Kernel) Where(words []uint32, mask, want uint32) uint64 {
	n := min(len(words), WhereWidth)
	if k.hasAVX2() && cap(words) >= WhereWidth {
		return whereAVX2((*[WhereWidth]uint32)(words[:WhereWidth]), mask, want) & (1<<n - 1)
	}
	return whereGo(words[:n], mask, want)
}

func whereGo(words []uint32, mask, want uint32) (found uint64) {
	bit := func(word uint32) (b uint64) {
		if word&mask == want {
			b = 1
		}
		return b
	}
	i := len(words)
	for ; i >= 4; i -= 4 {
		four := (*[4]uint32)(words[i-4 : i])
		found = found<<4 + bit(four[0]) + 2*bit(four[1]) + 4*(bit(four[2])+2*bit(four[3]))
	}
	for ; i > 0; i-- {
		found = found<<1 + bit(words[i-1])
	}
	return found
}
