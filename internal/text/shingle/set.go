package shingle

import (
	"math"
	"math/bits"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
)

// minSlotBits keeps the table so sparse for short texts that probing is rare.
const minSlotBits = 12

// Set is a hash table of shingles that is cheap to fill again and again. Sets
// are never sorted. The zero value is ready for use.
type Set struct {
	Kernel asm.Kernel // changes only the speed
	table  asm.Set
}

// Load makes hashes the members of the set, and returns them without repeats.
// The result is valid until the next call.
func (s *Set) Load(hashes []uint64) []uint64 {
	t := &s.table
	t.Base += uint32(len(t.Members)) + 1
	size := 1 << max(minSlotBits, bits.Len(uint(len(hashes)))+1, min(16, bits.Len(uint(len(hashes)))+4))
	if size > cap(t.Slots) || t.Base > math.MaxInt32/2 {
		t.Slots, t.Base = memory.Touched[uint32](max(size, cap(t.Slots))), 1
	}
	t.Slots, t.Members = t.Slots[:size], memory.Resize(t.Members, len(hashes)+1)
	s.Kernel.Load(t, hashes)
	return t.Members
}

// Members returns what Load did.
func (s *Set) Members() []uint64 { return s.table.Members }

// Overlap counts the members of other that are in the set. It gives up, with a
// count below least, once least is out of reach.
func (s *Set) Overlap(other []uint64, least int) int { return s.Kernel.Overlap(&s.table, other, least) }

// Match returns the similarity of the set and other, if it reaches t.
func (s *Set) Match(other []uint64, t Threshold) (similarity float64, ok bool) {
	a, b := len(s.Members()), len(other)
	similarity = Jaccard(s.Overlap(other, t.LeastOverlap(a, b)), a, b)
	return similarity, similarity >= float64(t)
}
