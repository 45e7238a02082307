package shingle

import (
	"math"
	"math/bits"
)

// Jaccard is the similarity of two sets of sizes a and b with shared members
// in common. The division is correctly rounded, so 7 of 10 equals 0.7.
func Jaccard(shared, a, b int) float64 {
	if shared <= 0 {
		return 0
	}
	return float64(shared) / float64(a+b-shared)
}

// Threshold is the least similarity of a match. Its bounds may let a pair
// through that does not match, but never stop one that does.
type Threshold float64

// safe lies below t by more than any rounding error.
func (t Threshold) safe() float64 { return float64(t) * (1 - 1e-12) }

// LeastOverlap is what matching sets of sizes a and b share.
func (t Threshold) LeastOverlap(a, b int) int {
	return int(float64(a+b)*t.safe()/(1+t.safe())) + 1
}

// LeastPartner is the size of the smallest set that one of size n can match.
func (t Threshold) LeastPartner(n int) int { return int(float64(n)*t.safe()) + 1 }

// DifferingShare bounds the members that only one of two matching sets has, as
// a share of their sizes added together.
func (t Threshold) DifferingShare() float64 { return (1 - t.safe()) / (1 + t.safe()) }

// Sketch stands in for a set where many are compared. Each shingle flips one
// bit, so two sketches differ in no more bits than their sets do in members.
type Sketch struct {
	Bits [4]uint32
	Size uint32
}

// SketchOf sketches distinct shingles.
func SketchOf(set []uint64) Sketch {
	var low, all uint64
	for _, h := range set {
		bit := uint64(1) << (h & 63)
		all ^= bit
		low ^= bit & (h>>6&1 - 1)
	}
	high := all ^ low
	return Sketch{
		Bits: [4]uint32{uint32(low), uint32(low >> 32), uint32(high), uint32(high >> 32)},
		Size: uint32(min(len(set), math.MaxInt32)),
	}
}

// MostShared bounds the overlap of the two sets from above.
func (s *Sketch) MostShared(o *Sketch) int {
	differing := bits.OnesCount64(uint64(s.Bits[0]^o.Bits[0])|uint64(s.Bits[1]^o.Bits[1])<<32) +
		bits.OnesCount64(uint64(s.Bits[2]^o.Bits[2])|uint64(s.Bits[3]^o.Bits[3])<<32)
	return (int(s.Size) + int(o.Size) - differing) / 2
}
