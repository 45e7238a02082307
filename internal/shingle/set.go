package shingle

import (
	"math"
	"math/bits"

	"github.com/neardup/neardup/internal/memory"
)

// minSlotBits keeps the table so sparse for short texts that probing is rare.
const minSlotBits = 12

// Set is a hash table of shingles that is cheap to fill again and again. Sets
// are never sorted. The zero value is ready for use.
type Set struct {
	members []uint64
	slots   []uint32 // base plus an index into members; lower values are stale
	base    uint32
}

// Load makes hashes the members of the set. It removes repeats in place, and
// returns the rest, which must not change while the set is in use.
func (s *Set) Load(hashes []uint64) []uint64 {
	s.base += uint32(len(s.members)) + 1
	size := 1 << max(minSlotBits, bits.Len(uint(len(hashes)))+1, min(16, bits.Len(uint(len(hashes)))+4))
	if size > cap(s.slots) || s.base > math.MaxInt32 {
		s.slots, s.base = memory.Make[uint32](max(size, cap(s.slots))), 1
	}
	s.slots = s.slots[:size]

	slots, base, mask := s.slots, s.base, uint64(size-1)
	n := uint32(0)
	for _, h := range hashes {
		for slot := h >> 8 & mask; ; slot = (slot + 1) & mask {
			at := slots[slot] - base
			if at >= n {
				slots[slot] = base + n
				if hashes[n] != h { // stored sets are shared between goroutines
					hashes[n] = h
				}
				n++
				break
			}
			if hashes[at] == h {
				break
			}
		}
	}
	s.members = hashes[:n]
	return s.members
}

// Members returns what Load did.
func (s *Set) Members() []uint64 { return s.members }

// Overlap counts the members of other that are in the set. It gives up, with a
// count below least, once least is out of reach.
func (s *Set) Overlap(other []uint64, least int) int {
	slots, base, mask, members := s.slots, s.base, uint64(len(s.slots)-1), s.members
	possible := len(other)
	for _, h := range other {
		for slot := h >> 8 & mask; ; slot = (slot + 1) & mask {
			at := slots[slot] - base
			if at >= uint32(len(members)) {
				if possible--; possible < least {
					return possible
				}
				break
			}
			if members[at] == h {
				break
			}
		}
	}
	return possible
}

// Match returns the similarity of the set and other, if it reaches t.
func (s *Set) Match(other []uint64, t Threshold) (similarity float64, ok bool) {
	a, b := len(s.members), len(other)
	similarity = Jaccard(s.Overlap(other, t.LeastOverlap(a, b)), a, b)
	return similarity, similarity >= float64(t)
}
