package join

import (
	"math"
	"math/bits"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
)

// Grouper holds one goroutine's scratch memory for reading tables.
//
// Most keys occur once, and the order of the buckets does not matter, so nothing
// is sorted. One cheap pass over a hash table finds the followers: the entries
// whose slot an earlier one has used. Only they are looked at again.
type Grouper struct {
	Kernel asm.Kernel // changes only the speed

	entries, grouped []Entry
	slots            []uint32 // base plus the last entry that used the slot; lower values are stale
	base             uint32
	links            []link // by entry
	followers        []uint32
	buckets          []span
}

// link holds the previous entry in the same slot, negative for none, in its low
// half. The high half is the entry's bucket, from 1, once that has two members.
type link uint64

type span struct{ first, size uint32 }

// Buckets is Group for the entries of a partition, in the order of filling.
func (s *Grouper) Buckets(t *Table, partition int) []Entry {
	const ahead = 8
	entries, passive := s.entries[:0], false
	for i := -ahead; i < len(t.runs); i++ {
		if i+ahead < len(t.runs) {
			asm.Prefetch(s.Kernel, t.runs[i+ahead].partition(partition))
		}
		if i >= 0 {
			entries, passive = append(entries, t.runs[i].partition(partition)...), passive || t.runs[i].passive
		}
	}
	s.entries = entries
	return s.Group(entries, passive)
}

// Group returns the entries bucket by bucket, leaving out the buckets that have one
// member or only passive ones. Within a bucket the passive, if there may be any,
// come last, and else the order stays. The result is valid until the next call.
func (s *Grouper) Group(entries []Entry, passive bool) []Entry {
	n := len(entries)
	s.grouped = memory.Resize(s.grouped, n)
	if passive {
		putPassiveLast(entries, s.grouped)
	}

	size := 1 << min(bits.Len(uint(n))+3, 18)
	if size > cap(s.slots) || int(s.base)+n > math.MaxInt32 {
		s.slots, s.base = memory.Touched[uint32](max(size, cap(s.slots))), 1
	}
	s.links, s.followers = memory.Resize(s.links, n), memory.Resize(s.followers, n)
	followers := s.followers[:chain(entries, s.links, s.followers, s.slots[:size], s.base)]
	s.base += uint32(n)

	s.buckets = memory.Resize(s.buckets, min(len(followers), n/2)+2)
	clear(s.buckets)
	members, buckets := count(entries, s.links, followers, s.buckets)
	return gather(s.grouped, entries, s.links, followers[:members], s.buckets[:buckets])
}

func putPassiveLast(entries, spare []Entry) {
	active, passive := 0, 0
	for _, e := range entries {
		entries[active], spare[passive] = e, e
		active, passive = active+int(^e>>32&Passive), passive+int(e>>32&Passive)
	}
	copy(entries[active:], spare[:passive])
}

// chain links the entries of each slot, and lists the followers.
func chain(entries []Entry, links []link, followers, slots []uint32, base uint32) (n uint32) {
	links, mask := links[:len(entries)], Entry(len(slots)-1)
	for i, e := range entries {
		slot := &slots[e>>33&mask]
		previous := *slot - base
		*slot, links[i], followers[n] = base+uint32(i), link(previous), uint32(i)
		n += ^previous >> 31
	}
	return n
}

// count numbers and measures the buckets. It keeps the followers that join one.
func count(entries []Entry, links []link, followers []uint32, buckets []span) (members int, next uint32) {
	links, next = links[:len(entries)], 1
	for _, i := range followers {
		key, like := entries[i].Key(), int32(links[i])
		for like >= 0 && entries[like].Key() != key {
			like = int32(links[like])
		}
		if like < 0 {
			continue
		}
		bucket := uint32(links[like] >> 32)
		if !entries[like].Active() && bucket == 0 {
			continue
		}
		// Whether the bucket is new would be a coin toss for a branch.
		isNew := uint32(int32(bucket-1) >> 31)
		buckets[next].first = uint32(like)
		bucket |= next & isNew
		next -= isNew
		buckets[bucket].size++
		links[i] |= link(bucket) << 32
		followers[members] = i
		members++
	}
	return members, next
}

// gather writes each bucket's first entry, and then its followers behind it.
func gather(grouped, entries []Entry, links []link, followers []uint32, buckets []span) []Entry {
	var n uint32
	for i := 1; i < len(buckets); i++ {
		b := &buckets[i]
		grouped[n], b.first = entries[b.first], n
		n += 1 + b.size
	}
	links = links[:len(entries)]
	for _, i := range followers {
		last := &buckets[links[i]>>32].first
		*last++
		grouped[*last] = entries[i]
	}
	return grouped[:n]
}
