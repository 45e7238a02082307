package join

import (
	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/text/record"
)

// Values for Limits. Past the first two a bucket is a family of look-alikes, and
// one exact search is cheaper than meeting its pairs again in band after band.
const (
	MostMembers  = 4096
	MostPartners = 64
	Unlimited    = 1 << 30
	// MostByChance replaces MostMembers where large buckets do not recur. Scanning one is
	// cheaper than the exact search of texts that share only common shingles.
	MostByChance = 8 * MostMembers
)

// Limits say when listing a bucket's pairs would take quadratic time. Its
// members then become the crowd, which the caller must search some other way:
// no pair is given up. Unless Loaded, that depends on the members alone, and not
// on their order, so a run has the same crowd in memory and on disk.
type Limits struct {
	Members  int // of a bucket
	Partners int // of one member, within a bucket
	Family   int // as Partners, for a member that matches most of its bucket
	// Loaded says that the sets of all records in the tables are loaded. Then
	// only exact matches count as partners, and near misses crowd no bucket.
	Loaded bool
}

// Largest is the most members that a bucket may have if only a few are active.
func (l Limits) Largest() int { return max(16*MostMembers, l.Members) }

func (l Limits) oversized(active, members int) bool {
	return active*members > l.Members*l.Members || active > 0 && members > l.Largest()
}

// mayCrowd reports whether the bucket that ends at end is large enough for a member to have too many partners.
func (l Limits) mayCrowd(entries []Entry, end int) bool {
	from := end - 1 - min(l.Partners, l.Family)
	return from >= 0 && entries[from].Key() == entries[end-1].Key()
}

// bucket counts the partners of each member of the bucket that is being scanned.
type bucket struct {
	from, end int  // rows; from is known only if counted
	counted   bool // it is large enough to be crowded
	partners  []int32
	usual     int32 // partners that any member may have
	most      int32 // that none may pass
	allowance int   // of partners beyond the usual, for all members together
}

func (b *bucket) start(entries []Entry, end int, limits Limits) {
	b.from, b.end, b.counted = end-1, end, limits.mayCrowd(entries, end)
	if !b.counted {
		return
	}
	for b.from > 0 && entries[b.from-1].Key() == entries[end-1].Key() {
		b.from--
	}
	members := end - b.from
	b.partners = memory.Resize(b.partners, members)
	clear(b.partners)
	// A large, mixed bucket is not given up for the sake of a small family in it.
	b.usual, b.most, b.allowance = int32(limits.Partners), int32(limits.Family+members/2), members/4
}

func (b *bucket) crowdedBy(pair asm.Hit) (crowded bool) {
	for _, row := range [...]uint32{pair.Row, pair.Other} {
		partners := &b.partners[int(row)-b.from]
		*partners++
		if *partners > b.usual {
			b.allowance--
		}
		crowded = crowded || *partners > b.most
	}
	return crowded || b.allowance < 0
}

// withoutOversized moves to the crowd the buckets that take too many comparisons.
func withoutOversized(entries []Entry, limits Limits, crowd record.Bitset) []Entry {
	if len(entries) <= limits.Members {
		return entries
	}
	kept := entries[:0]
	for len(entries) > limits.Members {
		n, active := 0, 0
		for ; n < len(entries) && entries[n].Key() == entries[0].Key(); n++ {
			if entries[n].Active() {
				active++
			}
		}
		if !limits.oversized(active, n) {
			kept = append(kept, entries[:n]...)
		} else {
			for _, e := range entries[:n] {
				crowd.Add(e.Record())
			}
		}
		entries = entries[n:]
	}
	return append(kept, entries...)
}
