package spill

import (
	"context"
	"math"
	"math/bits"

	"github.com/neardup/neardup/internal/base/parallel"
)

const (
	mostDigitBits = 11
	fewEntries    = 24 // are quicker to insert one by one
)

// sortInto sorts entries on all threads into spare, which is as long.
func sortInto[V any](ctx context.Context, threads int, spare, entries []Entry[V]) error {
	var ends [1 << mostDigitBits]int
	buckets := distribute(spare, entries, &ends)
	return parallel.Ranges(ctx, threads, buckets, 8, func(_, first, end int) error {
		for bucket := first; bucket < end; bucket++ {
			from := 0
			if bucket > 0 {
				from = ends[bucket-1]
			}
			sortInPlace(spare[from:ends[bucket]], entries[from:ends[bucket]])
		}
		return nil
	})
}

func sortInPlace[V any](entries, spare []Entry[V]) {
	if len(entries) > fewEntries {
		distributeFully(entries, spare)
	}
	for i := 1; i < len(entries); i++ {
		if e, at := entries[i], i; e.before(&entries[at-1]) {
			for ; at > 0 && e.before(&entries[at-1]); at-- {
				entries[at] = entries[at-1]
			}
			entries[at] = e
		}
	}
}

// distributeFully leaves no entry more than fewEntries from its place.
func distributeFully[V any](entries, spare []Entry[V]) {
	var ends [1 << mostDigitBits]int
	buckets, from := distribute(spare, entries, &ends), 0
	copy(entries, spare)
	if buckets == 1 {
		return
	}
	for _, to := range ends[:buckets] {
		if to-from > fewEntries {
			distributeFully(entries[from:to], spare[from:to])
		}
		from = to
	}
}

// distribute copies entries to dst in buckets, by the highest bits in which they
// differ, and returns how many there are: one only if they all tie.
func distribute[V any](dst, entries []Entry[V], ends *[1 << mostDigitBits]int) (buckets int) {
	var leastKey, mostKey, leastSub, mostSub uint64 = math.MaxUint64, 0, math.MaxUint64, 0
	for i := range entries {
		e := &entries[i]
		leastKey = min(leastKey, e.Key)
		mostKey = max(mostKey, e.Key)
		leastSub = min(leastSub, e.Sub)
		mostSub = max(mostSub, e.Sub)
	}
	least, most, subMask := leastKey, mostKey, uint64(0)
	if leastKey == mostKey {
		least, most, subMask = leastSub, mostSub, math.MaxUint64
	}
	shift := uint(max(bits.Len64(most-least)-min(bits.Len(uint(len(entries))), mostDigitBits), 0)) & 63
	digit := func(e *Entry[V]) uint64 {
		return (e.Key&^subMask | e.Sub&subMask - least) >> shift % (1 << mostDigitBits)
	}
	for i := range entries {
		ends[digit(&entries[i])]++
	}
	buckets, sum := int((most-least)>>shift)+1, 0
	for bucket, count := range ends[:buckets] {
		ends[bucket], sum = sum, sum+count
	}
	for i := range entries {
		next := &ends[digit(&entries[i])]
		dst[*next] = entries[i]
		*next++
	}
	return buckets
}
