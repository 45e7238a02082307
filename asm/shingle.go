package asm

// PackWidth is how many windows Pack hashes at once.
const PackWidth = 8

// PointMask selects the code point of a character.
const PointMask = 1<<21 - 1

const packOffset, packFirst, packSecond, packThird = 0x68E31DA5, 0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35

// Pack hashes every window of width characters, from one to three, in a text
// that has at least one. Their code points fit 63 bits, and each step can be
// undone, so no two windows collide. hashes and the capacity of text must both
// be PackWidth+2 longer than text.
func (k Kernel) Pack(hashes []uint64, text []uint32, width int) []uint64 {
	windows := len(text) - width + 1
	_, text = hashes[len(text)+PackWidth+1], text[:len(text)+PackWidth+2]
	second, third := uint32(width/2*PointMask), uint32(width/3*PointMask)
	if k.hasAVX2() {
		packAVX2(hashes[:windows], text, second, third)
	} else {
		packGo(hashes[:windows], text, second, third)
	}
	return hashes[:windows]
}

func packGo(hashes []uint64, text []uint32, second, third uint32) {
	for i := range hashes {
		window := (*[3]uint32)(text[i : i+3])
		middle := window[1] & second
		a := (window[0]&PointMask + middle<<21 + packOffset) * packFirst
		a ^= a >> 16
		b := (middle>>11 + window[2]&third<<10 + a) * packSecond
		b ^= b >> 16
		a = (a + b) * packThird
		hashes[i] = uint64(a^a>>16)<<32 | uint64(b)
	}
}

// Sketch flips, for each hash, the one of 128 bits that its lowest seven name.
func (k Kernel) Sketch(hashes []uint64) (low, high uint64) {
	if k.hasAVX2() && len(hashes) > 0 {
		return sketchAVX2(hashes)
	}
	return sketchGo(hashes)
}

func sketchGo(hashes []uint64) (low, high uint64) {
	var all uint64
	for _, h := range hashes {
		bit := uint64(1) << (h & 63)
		all ^= bit
		low ^= bit & (h>>6&1 - 1)
	}
	return low, all ^ low
}
