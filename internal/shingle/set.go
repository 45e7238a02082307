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

// Load makes hashes the members of the set, and returns them without repeats.
// The result is valid until the next call.
func (s *Set) Load(hashes []uint64) []uint64 {
	s.base += uint32(len(s.members)) + 1
	size := 1 << max(minSlotBits, bits.Len(uint(len(hashes)))+1, min(16, bits.Len(uint(len(hashes)))+4))
	if size > cap(s.slots) || s.base > math.MaxInt32/2 {
		s.slots, s.base = memory.Make[uint32](max(size, cap(s.slots))), 1
	}
	s.slots, s.members = s.slots[:size], memory.Resize(s.members, len(hashes)+1)
	s.members = s.members[:insert(s.slots, s.base, s.members, hashes)]
	return s.members
}

// insert has no branch on whether a hash is a repeat, which would be a coin
// toss: each is stored at the end first, where an empty slot then finds it.
func insert(slots []uint32, base uint32, members, hashes []uint64) (n uint32) {
	mask := uint64(len(slots) - 1)
	for _, h := range hashes {
		members[n] = h
		for slot := h >> 8 & mask; ; slot = (slot + 1) & mask {
			held := slots[slot] - base
			if at := lesser(held, n); members[at] == h {
				slots[slot] = base + at
				n += held >> 31
				break
			}
		}
	}
	return n
}

// lesser is the index that a slot holds, or n if it is stale.
func lesser(held, n uint32) uint32 { return held ^ (held^n)&uint32(int32(held)>>31) }

// Members returns what Load did.
func (s *Set) Members() []uint64 { return s.members }

// Overlap counts the members of other that are in the set. It gives up, with a
// count below least, once least is out of reach.
func (s *Set) Overlap(other []uint64, least int) int {
	slots, base, mask, members := s.slots, s.base, uint64(len(s.slots)-1), s.members[:len(s.members)+1]
	possible := len(other)
	for _, h := range other {
		for slot := h >> 8 & mask; ; slot = (slot + 1) & mask {
			held := slots[slot] - base
			stale := uint64(int64(int32(held)) >> 63)
			if (members[uint64(held)&^stale]^h)&^stale == 0 {
				possible += int(stale)
				break
			}
		}
		if possible < least {
			break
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
