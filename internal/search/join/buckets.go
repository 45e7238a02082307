package join

import (
	"math/bits"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/radix"
)

// Grouper holds one goroutine's scratch memory for reading tables.
//
// It sorts entries by their key, so that each bucket is a run. Most keys occur once,
// so two cheap passes over a table of counts first set nearly all of those aside.
type Grouper struct {
	Kernel asm.Kernel // changes only the speed

	entries, spare []Entry
	counts         []uint8 // by the low bits of the key: see tally
}

// Buckets is Group for the entries of a partition, in the order of filling.
func (s *Grouper) Buckets(t *Table, partition int) []Entry {
	const ahead = 8
	entries := s.entries[:0]
	for i := -ahead; i < len(t.runs); i++ {
		if i+ahead < len(t.runs) {
			asm.Prefetch(s.Kernel, t.runs[i+ahead].partition(partition))
		}
		if i >= 0 {
			entries = append(entries, t.runs[i].partition(partition)...)
		}
	}
	s.entries = entries
	return s.group(entries, keyEnd-t.partitionBits)
}

// Group returns the entries in the order of their keys, leaving out the buckets that have one
// member or only passive ones. Within a bucket the passive come last, and else the order
// stays. It spoils entries, and the result is valid until the next call.
func (s *Grouper) Group(entries []Entry) []Entry { return s.group(entries, keyEnd) }

// The bits of an Entry that are sorted by. Passive is the lowest.
const keyStart, keyEnd = 32, 64

// group is told from which bit on the entries are all alike.
func (s *Grouper) group(entries []Entry, alikeFrom int) []Entry {
	const mostSlotBits = 18
	s.counts = memory.Resize(s.counts, 1<<min(bits.Len(uint(len(entries)))+3, mostSlotBits))
	clear(s.counts)
	tally(s.counts, entries)
	entries = withoutLoners(entries, s.counts)
	s.spare = memory.Resize(s.spare, len(entries))
	sorted, _ := radix.Sort(entries, s.spare, keyStart, alikeFrom)
	return withoutSingles(sorted)
}

// The bits of a count.
const (
	isMet     = 1 // some entry has the slot
	isShared  = 2 // another has it too
	hasActive = 4
)

//go:noinline
func tally(counts []uint8, entries []Entry) {
	mask := Entry(len(counts) - 1)
	for _, e := range entries {
		count := &counts[e>>33&mask]
		*count |= *count&isMet*isShared | isMet | uint8(^e>>32&Passive)*hasActive
	}
}

// withoutLoners leaves the entries that share their slot, if one of them is active. They
// are the members of all buckets, and a few more. A branch here would be a coin toss.
//
//go:noinline
func withoutLoners(entries []Entry, counts []uint8) []Entry {
	mask, kept := Entry(len(counts)-1), 0
	for _, e := range entries {
		entries[kept] = e
		kept += int(counts[e>>33&mask]+1) >> 3 // all three bits
	}
	return entries[:kept]
}

// withoutSingles leaves the runs of a key that have two members, and start with an active one.
//
//go:noinline
func withoutSingles(sorted []Entry) []Entry {
	if len(sorted) == 0 {
		return sorted
	}
	isSameKey := func(a, b Entry) uint64 { return (uint64(a^b)>>33 - 1) >> 63 }
	var kept, follows uint64 // follows is 1 if the entry before is kept, and has the same key
	last := len(sorted) - 1
	for i, e := range sorted[:last] {
		hasNext := isSameKey(e, sorted[i+1])
		stays := follows | hasNext&uint64(^e>>32&Passive)
		sorted[kept] = e
		kept, follows = kept+stays, stays&hasNext
	}
	sorted[kept] = sorted[last]
	return sorted[:kept+follows]
}
