package join

import (
	"context"
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/radix"
)

// Pair is two record numbers, the earlier in the high half.
type Pair uint64

// NewPair orders its arguments.
func NewPair(a, b uint32) Pair { return Pair(min(a, b))<<32 | Pair(max(a, b)) }

// Records returns the earlier record and the later.
func (p Pair) Records() (a, b uint32) { return uint32(p >> 32), uint32(p) }

// PairSet gathers pairs from all workers and removes the repeats, of which
// there are many: a close pair meets in most bands.
type PairSet struct {
	recordBits int
	rangeBits  int      // the earlier record, less this many low bits, picks the range
	ranges     [][]Pair // sorted, without repeats
	pending    [][][]Pair
}

// NewPairSet returns an empty set for so many records and workers.
func NewPairSet(records, threads int) *PairSet {
	s := &PairSet{recordBits: bits.Len(uint(records)), pending: make([][][]Pair, threads)}
	s.rangeBits = max(s.recordBits-9, 7)
	s.ranges = make([][]Pair, records>>s.rangeBits+1)
	for worker := range s.pending {
		s.pending[worker] = make([][]Pair, len(s.ranges))
	}
	return s
}

// Add implements Collector.
func (s *PairSet) Add(worker int, a, b uint32) {
	list := &s.pending[worker][min(a, b)>>s.rangeBits]
	*list = append(*list, NewPair(a, b))
}

// CompactIfLarge keeps memory in proportion to the distinct pairs.
func (s *PairSet) CompactIfLarge(ctx context.Context) error {
	excess := -(1 << 20)
	for i, sorted := range s.ranges {
		excess -= len(sorted)
		for _, lists := range s.pending {
			excess += len(lists[i])
		}
	}
	if excess < 0 {
		return nil
	}
	return s.compact(ctx)
}

// Pairs returns every pair, once, in order, in pieces.
func (s *PairSet) Pairs(ctx context.Context) ([][]Pair, error) { return s.ranges, s.compact(ctx) }

func (s *PairSet) compact(ctx context.Context) error {
	scratch := make([]struct{ pairs, spare, seen []Pair }, len(s.pending))
	return parallel.Each(ctx, len(s.pending), len(s.ranges), func(worker, i int) error {
		pairs := scratch[worker].pairs[:0]
		for _, lists := range s.pending {
			pairs = append(pairs, lists[i]...)
			lists[i] = lists[i][:0]
		}
		scratch[worker].seen = memory.Resize(scratch[worker].seen, 1<<min(bits.Len(uint(len(pairs))), 14))
		pairs = append(thinOut(pairs, scratch[worker].seen), s.ranges[i]...)
		pairs, spare := radix.Sort(pairs, memory.Resize(scratch[worker].spare, len(pairs)), 0, s.recordBits)
		pairs, spare = radix.Sort(pairs, spare, 32, 32+s.rangeBits)
		s.ranges[i] = append(s.ranges[i][:0], slices.Compact(pairs)...)
		scratch[worker].pairs, scratch[worker].spare = pairs, spare
		return nil
	})
}

// thinOut removes most repeats, for much less than it costs to sort them.
func thinOut(pairs, seen []Pair) []Pair {
	clear(seen)
	n, mask := 0, Pair(len(seen)-1)
	for _, pair := range pairs {
		last := &seen[pair*0x9E3779B97F4A7C15>>48&mask]
		if pairs[n] = pair; *last != pair {
			n++
		}
		*last = pair
	}
	return pairs[:n]
}
