// Package join finds the records that share a key.
//
// Producers cut their entries into partitions by the top bits of the key. Each
// partition is then small enough for a core's cache, and is handled on its own:
// set aside the keys that occur once, sort the rest, and compare the sketches within
// each run of equal keys, which is a bucket.
package join

import (
	"math/bits"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
)

// Passive is the lowest bit of a key, and no part of its value. Entries that
// have it are compared with those that lack it, but not with each other.
const Passive = 1

// Entry is a key in the high half and a record number in the low half.
type Entry uint64

// Key returns the key without its Passive bit.
func (e Entry) Key() uint32 { return uint32(e >> 33) }

// Active reports whether the key lacks the Passive bit.
func (e Entry) Active() bool { return e>>32&Passive == 0 }

// Record returns the record number.
func (e Entry) Record() uint32 { return uint32(e) }

// Table holds the entries of one join, such as one band. It is made of runs,
// which are filled independently. Neither how the entries are spread over runs
// nor the number of partitions has any effect on the buckets.
type Table struct {
	runs          []run
	partitionBits int
	arena         *memory.Arena[Entry]
}

type run struct {
	entries []Entry
	starts  []uint32 // of each partition, and the end
}

const (
	partitionEntries = 4096
	maxPartitionBits = 11 // beyond this, filling a run misses the cache
)

// NewTable returns a table for about so many entries, in so many runs.
func NewTable(entries, runs int) *Table {
	return &Table{
		runs:          make([]run, runs),
		partitionBits: min(bits.Len(uint(entries/partitionEntries)), maxPartitionBits),
		arena:         memory.NewArena[Entry](entries),
	}
}

// RunEntries is how many of n entries make a run: few enough to keep all
// threads busy and to be partitioned within the cache.
func RunEntries(n, threads int) int { return min(n/(2*threads)+1, 1<<15) }

// Release frees the table's memory.
func (t *Table) Release() { t.arena.Release() }

// Partitions returns the number of partitions.
func (t *Table) Partitions() int { return 1 << t.partitionBits }

// Largest returns the most entries that a partition has.
func (t *Table) Largest() int {
	sizes := make([]int, t.Partitions())
	for i := range t.runs {
		for p, starts := 0, t.runs[i].starts; p < len(sizes); p++ {
			sizes[p] += int(starts[p+1] - starts[p])
		}
	}
	return slices.Max(sizes)
}

// Fill replaces the entries of one run by these keys of these records.
func (t *Table) Fill(index int, keys, records []uint32) {
	r := &t.runs[index]
	if len(keys) > cap(r.entries) {
		r.entries = t.arena.Make(len(keys))
	}
	r.fill(t.partitionBits, keys, records)
}

func (r *run) partition(p int) []Entry { return r.entries[r.starts[p]:r.starts[p+1]] }

func (r *run) fill(partitionBits int, keys, records []uint32) {
	var next cursors
	partitions := uint64(1) << partitionBits
	next.count(keys, partitions)
	r.starts = memory.Resize(r.starts, int(partitions)+1)
	r.starts[0] = 0
	for p, count := range next[:partitions] {
		next[p], r.starts[p+1] = r.starts[p], r.starts[p]+count
	}
	entries := r.entries[:len(keys)]
	clear(entries) // brings them into the cache in order, far faster than the scattered writes would
	next.scatter(entries, keys, records, partitions)
}

// cursors has a number for each partition. Its methods are loops that are kept
// apart so that their variables stay in registers.
type cursors [1 << maxPartitionBits]uint32

func (c *cursors) of(key uint32, partitions uint64) *uint32 {
	return &c[uint64(key)*partitions>>32%uint64(len(c))]
}

//go:noinline
func (c *cursors) count(keys []uint32, partitions uint64) {
	_ = c[0]
	for _, key := range keys {
		*c.of(key, partitions)++
	}
}

//go:noinline
func (c *cursors) scatter(entries []Entry, keys, records []uint32, partitions uint64) {
	_, records = c[0], records[:len(keys)]
	for i, key := range keys {
		next := c.of(key, partitions)
		at := *next
		*next, entries[at] = at+1, Entry(key)<<32|Entry(records[i])
	}
}
