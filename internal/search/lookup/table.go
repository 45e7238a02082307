// Package lookup has the tables in which an index finds the records for one text:
// those with one of its keys, and those that share a token of its prefix. A table is
// built at once, as flat arrays, and never changes.
package lookup

import (
	"math/bits"

	"github.com/neardup/neardup/internal/base/memory"
)

// Entry is a record with its key.
type Entry struct{ Key, Record uint32 }

// directory finds the bucket of a key in an array that is ordered by bucket.
type directory struct {
	shift  uint     // a key's high bits are its bucket
	starts []uint32 // of each bucket, and the end of the last
}

func newDirectory(entries, perBucket int) directory {
	width := bits.Len(uint(entries / perBucket))
	return directory{shift: uint(32 - width), starts: memory.Touched[uint32](1<<width + 1)}
}

func (d *directory) buckets() int { return len(d.starts) - 1 }

func (d *directory) bucketOf(key uint32) uint32 { return key >> d.shift }

func (d *directory) bounds(bucket uint32) (from, to uint32) {
	return d.starts[bucket], d.starts[bucket+1]
}

// Table finds records by a key, which must be a hash.
type Table struct {
	directory
	entries []Entry
}

// NewTable files the records, each under its key in a list by record.
func NewTable(records, keys []uint32) Table {
	t := Table{newDirectory(len(records), 4), memory.Make[Entry](len(records))}
	for _, i := range records {
		t.starts[t.bucketOf(keys[i])]++
	}
	for bucket := range t.buckets() {
		t.starts[bucket+1] += t.starts[bucket]
	}
	// Filling each bucket from its end leaves its start behind.
	for k := len(records) - 1; k >= 0; k-- {
		entry := Entry{keys[records[k]], records[k]}
		start := &t.starts[t.bucketOf(entry.Key)]
		*start--
		t.entries[*start] = entry
	}
	return t
}

// Bucket returns the entries with a key, in the order in which they were given, among a few with other keys.
func (t *Table) Bucket(key uint32) []Entry {
	from, to := t.bounds(t.bucketOf(key))
	return t.entries[from:to]
}

// Entries returns all of them.
func (t *Table) Entries() []Entry { return t.entries }
