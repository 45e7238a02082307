package sieve

import (
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/search/lookup"
)

// A keySet finds records by their key. Nearly all keys that are asked for are
// absent, and a Bloom filter turns those away with one read and no branch.
type keySet struct {
	table  lookup.Table
	filter []uint64
}

// newKeySet takes its keys as lookup.NewTable does.
func newKeySet(records, keys []uint32) keySet {
	const keysPerWord = 3
	s := keySet{lookup.NewTable(records, keys), make([]uint64, len(records)/keysPerWord+1)}
	for _, i := range records {
		s.filter[wordOf(keys[i], len(s.filter))] |= bitsOf(keys[i])
	}
	return s
}

func wordOf(key uint32, words int) uint64 { return uint64(key) * uint64(words) >> 32 }

// bitsOf passes over the lowest bit, which is no part of a key.
func bitsOf(key uint32) uint64 { return 1<<(key>>1&63) | 1<<(key>>7&63) }

// suspects returns the places of the keys that may be in the set. The result lies in the scratch memory.
func (s *keySet) suspects(scratch *[]uint32, keys []uint32) []uint32 {
	*scratch = memory.Resize(*scratch, len(keys))
	places, filter, n := *scratch, s.filter, uint64(0)
	for place, key := range keys {
		places[n] = uint32(place)
		_, hasAll := bits.Sub64(bitsOf(key)&^filter[wordOf(key, len(filter))], 1, 0)
		n += hasAll
	}
	return places[:n]
}

func (s *keySet) has(key uint32) bool {
	return slices.ContainsFunc(s.table.Bucket(key), func(e lookup.Entry) bool { return e.Key == key })
}
