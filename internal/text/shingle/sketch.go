package shingle

import (
	"math"
	"math/bits"

	"github.com/neardup/neardup/asm"
)

// Sketch stands in for a set where many are compared. Each shingle flips one
// bit, so two sketches differ in no more bits than their sets do in members.
type Sketch struct {
	Bits [4]uint32
	Size uint32
}

// SketchOf sketches distinct shingles.
func SketchOf(set []uint64) (s Sketch) {
	s.Draw(asm.Go, set)
	return s
}

// Draw is SketchOf in place, with a choice of kernel.
func (s *Sketch) Draw(k asm.Kernel, set []uint64) {
	low, high := k.Sketch(set)
	s.Bits[0], s.Bits[1], s.Bits[2], s.Bits[3] = uint32(low), uint32(low>>32), uint32(high), uint32(high>>32)
	s.Size = uint32(min(len(set), math.MaxInt32))
}

// MostShared bounds the overlap of the two sets from above.
func (s *Sketch) MostShared(o *Sketch) int {
	differing := bits.OnesCount64(uint64(s.Bits[0]^o.Bits[0])|uint64(s.Bits[1]^o.Bits[1])<<32) +
		bits.OnesCount64(uint64(s.Bits[2]^o.Bits[2])|uint64(s.Bits[3]^o.Bits[3])<<32)
	return (int(s.Size) + int(o.Size) - differing) / 2
}

// WideSketch is a Sketch of one cache line. It tells sets apart that may differ
// in too many members for a Sketch to count.
type WideSketch [8]uint64

// WideSketchOf sketches distinct shingles.
func WideSketchOf(set []uint64) (s WideSketch) {
	for _, h := range set {
		s[h>>13&7] ^= 1 << (h >> 7 & 63) // other bits than a Sketch's, so that both are seldom fooled
	}
	return s
}

// Differing is at most the number of members that only one of the sets has.
func (s *WideSketch) Differing(o *WideSketch) int {
	return bits.OnesCount64(s[0]^o[0]) + bits.OnesCount64(s[1]^o[1]) +
		bits.OnesCount64(s[2]^o[2]) + bits.OnesCount64(s[3]^o[3]) +
		bits.OnesCount64(s[4]^o[4]) + bits.OnesCount64(s[5]^o[5]) +
		bits.OnesCount64(s[6]^o[6]) + bits.OnesCount64(s[7]^o[7])
}
