package asm

// Set is a hash table of 64-bit hashes, with linear probing.
//
// Whether a hash is in it would be a coin toss for a branch. So each is first
// stored behind the members, where an empty slot then finds it.
type Set struct {
	Members []uint64 // with room for one more
	// Slots hold Base plus an index into Members; lower values are empty. Their
	// number is a power of two, and more than that of the members.
	Slots []uint32
	Base  uint32 // below 1<<31, as is every slot
}

// Load makes hashes the members of s, whose slots must all be empty and which must
// have room for one more than all of them. Repeats are left out.
func (k Kernel) Load(s *Set, hashes []uint64) {
	_, s.Members = s.Slots[len(hashes)], s.Members[:len(hashes)+1]
	if k.hasAVX2() {
		s.Members = s.Members[:loadAVX2(s, hashes)]
	} else {
		s.Members = s.Members[:loadGo(s, hashes)]
	}
}

func loadGo(s *Set, hashes []uint64) int {
	members, slots, base, n := s.Members, s.Slots, s.Base, uint32(0)
	for _, h := range hashes {
		members[n] = h
		for slot := h >> 8; ; slot++ {
			held := &slots[slot&uint64(len(slots)-1)]
			if at, empty := indexOr(*held-base, n); members[at] == h {
				*held, n = base+at, n+empty
				break
			}
		}
	}
	return int(n)
}

// indexOr returns index and 0, or else n and 1 if index is negative.
func indexOr(index, n uint32) (at, empty uint32) {
	empty = index >> 31
	return index ^ (index^n)&-empty, empty
}

// Overlap counts the hashes that are in s. It gives up, with a count below
// least, once least is out of reach.
func (k Kernel) Overlap(s *Set, hashes []uint64, least int) int {
	_, _ = s.Slots[len(s.Members)], s.Members[:len(s.Members)+1]
	if k.hasAVX2() {
		return overlapAVX2(s, hashes, least)
	}
	return overlapGo(s, hashes, least)
}

func overlapGo(s *Set, hashes []uint64, least int) int {
	members, slots, base, n := s.Members[:len(s.Members)+1], s.Slots, s.Base, uint32(len(s.Members))
	possible := len(hashes)
	for i := 0; i < len(hashes) && possible >= least; i++ {
		members[n] = hashes[i]
		for slot := hashes[i] >> 8; ; slot++ {
			if at, empty := indexOr(slots[slot&uint64(len(slots)-1)]-base, n); members[at] == hashes[i] {
				possible -= int(empty)
				break
			}
		}
	}
	return possible
}
