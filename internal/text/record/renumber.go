package record

import (
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/radix"
)

// Renumber makes a part of a larger job from some of its records, which may
// repeat. It returns them in order, once each, and for each use its place among
// them. The largest record times the number of uses must fit 62 bits.
func Renumber(uses []int) (records []int, places []uint32) {
	if len(uses) == 0 {
		return nil, nil
	}
	useBits, entries := bits.Len(uint(len(uses))), memory.Make[uint64](len(uses))
	for k, i := range uses {
		entries[k] = uint64(i)<<useBits | uint64(k)
	}
	entries, _ = radix.Sort(entries, memory.Make[uint64](len(uses)), useBits, useBits+bits.Len(uint(slices.Max(uses))))
	records, places = memory.Make[int](len(uses))[:0], memory.Make[uint32](len(uses))
	for k, e := range entries {
		if k == 0 || e>>useBits != entries[k-1]>>useBits {
			records = append(records, int(e>>useBits))
		}
		places[e&(1<<useBits-1)] = uint32(len(records) - 1)
	}
	return records, places
}
