package join

import (
	"context"
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/radix"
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
	inboxes    []inbox  // by worker
	arena      memory.Arena[Entry]
}

// inbox holds the pairs that a worker has added since the last compaction. They
// are entries whose key is the earlier record, so that a partition is a range.
type inbox struct {
	keys, records []uint32
	runs          []run    // those past the length are spare
	pairs         int      // in the runs
	_             [64]byte // keeps workers off each other's cache lines
}

const inboxPairs = 1 << 15

// NewPairSet returns an empty set for so many records and workers.
func NewPairSet(records, threads int) *PairSet {
	s := &PairSet{recordBits: max(bits.Len(uint(records)), 7), inboxes: make([]inbox, threads)}
	s.rangeBits = max(s.recordBits-9, 7)
	s.ranges = make([][]Pair, records>>s.rangeBits+1)
	return s
}

// Add implements Collector.
func (s *PairSet) Add(worker int, a, b uint32) {
	in := &s.inboxes[worker]
	in.keys, in.records = append(in.keys, min(a, b)<<(uint(32-s.recordBits)&31)), append(in.records, max(a, b))
	if len(in.keys) == inboxPairs {
		s.file(in)
	}
}

// file makes a run of the latest pairs.
func (s *PairSet) file(in *inbox) {
	if len(in.keys) == 0 {
		return
	}
	in.runs = slices.Grow(in.runs, 1)[:len(in.runs)+1]
	r := &in.runs[len(in.runs)-1]
	if len(r.entries) < len(in.keys) {
		r.entries = s.arena.Make(len(in.keys))
	}
	r.fill(s.recordBits-s.rangeBits, in.keys, in.records)
	in.keys, in.records, in.pairs = in.keys[:0], in.records[:0], in.pairs+len(in.keys)
}

// CompactIfLarge keeps memory in proportion to the distinct pairs.
func (s *PairSet) CompactIfLarge(ctx context.Context) error {
	excess := -(1 << 20)
	for _, sorted := range s.ranges {
		excess -= 2 * len(sorted)
	}
	for i := range s.inboxes {
		excess += s.inboxes[i].pairs
	}
	if excess < 0 {
		return nil
	}
	return s.compact(ctx)
}

// Compact removes nearly all repeats now, and returns how many pairs that leaves.
func (s *PairSet) Compact(ctx context.Context) (pairs int, err error) {
	err = s.compact(ctx)
	for _, sorted := range s.ranges {
		pairs += len(sorted)
	}
	return pairs, err
}

// Pairs returns every pair, once, in order, in pieces. It ends the adding.
func (s *PairSet) Pairs(ctx context.Context) ([][]Pair, error) {
	defer s.arena.Release()
	err := parallel.Each(ctx, len(s.inboxes), len(s.inboxes), func(_, i int) error {
		s.file(&s.inboxes[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.ranges, s.compact(ctx)
}

func (s *PairSet) compact(ctx context.Context) error {
	var runs []run
	for i := range s.inboxes {
		in := &s.inboxes[i]
		runs, in.runs, in.pairs = append(runs, in.runs...), in.runs[:0], 0
	}
	mergers := make([]merger, len(s.inboxes))
	return parallel.Each(ctx, len(mergers), len(s.ranges), func(worker, i int) error {
		m := &mergers[worker]
		pairs := m.collect(runs, i, uint(32-s.recordBits), s.ranges[i])
		pairs, spare := radix.Sort(pairs, memory.Resize(m.spare, len(pairs)), 0, s.recordBits)
		m.pairs, m.spare = radix.Sort(pairs, spare, 32, 32+s.rangeBits)
		m.spare = union(m.spare[:0], s.ranges[i], slices.Compact(m.pairs))
		s.ranges[i] = append(s.ranges[i][:0], m.spare...)
		return nil
	})
}

// merger holds one goroutine's scratch memory for compaction.
type merger struct{ pairs, spare, seen []Pair }

// collect returns the pairs of one partition, whose keys are shifted by so much. It
// drops most repeats and most known pairs, for much less than it costs to sort them.
func (m *merger) collect(runs []run, partition int, shift uint, known []Pair) []Pair {
	total := 0
	for i := range runs {
		total += len(runs[i].partition(partition))
	}
	m.seen = memory.Resize(m.seen, 1<<min(bits.Len(uint(total+len(known))), 14))
	clear(m.seen)
	for _, pair := range known {
		*slotOf(m.seen, pair) = pair
	}
	pairs, n := memory.Resize(m.pairs, total), 0
	for i := range runs {
		n += thinOut(pairs[n:], runs[i].partition(partition), shift, m.seen)
	}
	return pairs[:n]
}

func slotOf(seen []Pair, pair Pair) *Pair {
	return &seen[pair*0x9E3779B97F4A7C15>>50&Pair(len(seen)-1)]
}

//go:noinline
func thinOut(dst []Pair, entries []Entry, shift uint, seen []Pair) (n int) {
	for _, e := range entries {
		pair := Pair(e>>32>>(shift%32))<<32 | Pair(e.Record())
		last := slotOf(seen, pair)
		differing := *last ^ pair
		dst[n], *last = pair, pair
		n += int((differing | -differing) >> 63)
	}
	return n
}

// union appends the pairs of two sorted lists, each once.
func union(dst, a, b []Pair) []Pair {
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		x, y := a[i], b[j]
		dst = append(dst, min(x, y))
		i, j = i+int((x-y-1)>>63), j+int((y-x-1)>>63) // records have 31 bits, so the top bit is a sign
	}
	return append(append(dst, a[i:]...), b[j:]...)
}
