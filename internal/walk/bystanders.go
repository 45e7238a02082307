package walk

import (
	"cmp"

	"github.com/neardup/neardup/internal/search/join"
)

// A Relation calls do with some pairs of positions.
type Relation func(do func(a, b int)) error

// Relations is all that ties the records of a run to each other.
type Relations struct {
	Pool, All   int  // positions
	OnlyAgainst bool // as in Policy
	// Matches has the edges, and each member of the crowd with itself. Decided has the rulings.
	Matches, Decided Relation
	// These have the earlier record first. Copies includes those within the pool.
	Copies, SameVariant, Links Relation
}

// Flags holds a byte for each position, which starts as zero.
type Flags interface {
	Get(position int) uint8
	Set(position int, flags uint8)
}

const (
	isInvolved uint8 = 1 << iota
	isReported
	hasCopy      // among the inputs
	groupMatters // of the first of some variants
)

// EachBystander calls do, in order, with the records that no finding names, but that a
// further decision may bring into one. With the findings, they are all that a review needs.
func (r *Relations) EachBystander(flags Flags, do func(position int)) error {
	add := func(position int, flag uint8) { flags.Set(position, flags.Get(position)|flag) }
	has := func(position int, flag uint8) bool { return flags.Get(position)&flag != 0 }
	addToBoth := func(flag uint8) func(a, b int) {
		return func(a, b int) {
			add(a, flag)
			add(b, flag)
		}
	}
	// What lies wholly within the pool matters only if a record of the inputs may join it.
	mayBeJoined := func(position int) bool { return position >= r.Pool || has(position, hasCopy) }
	err := cmp.Or(
		r.Matches(addToBoth(isInvolved)),
		r.Links(addToBoth(isReported)),
		r.Decided(func(a, b int) {
			if max(a, b) >= r.Pool {
				addToBoth(isInvolved)(a, b)
			}
		}),
		r.Copies(func(original, repeat int) {
			if repeat >= r.Pool {
				add(original, hasCopy)
			}
			if repeat >= r.Pool && (!r.OnlyAgainst || original < r.Pool) {
				add(original, isReported)
			}
		}),
		r.SameVariant(func(first, other int) {
			if mayBeJoined(first) || mayBeJoined(other) {
				add(first, isInvolved|groupMatters)
			}
		}),
		r.SameVariant(func(first, other int) {
			if has(first, groupMatters) {
				add(other, isInvolved)
			}
		}),
		r.Copies(func(original, repeat int) {
			switch {
			case repeat >= r.Pool: // it is as much in the report as its original
				add(repeat, flags.Get(original)&(isReported|isInvolved))
			case has(original, hasCopy|isInvolved):
				add(repeat, isInvolved)
			}
		}),
	)
	for position := 0; position < r.All && err == nil; position++ {
		if flags.Get(position)&(isInvolved|isReported) == isInvolved {
			do(position)
		}
	}
	return err
}

// Decided is the relation of the walker's rulings, given the position of each of its records.
func (w *Walker) Decided(positionOf func(i uint32) int) Relation {
	return func(do func(a, b int)) error {
		for _, ruling := range w.Rulings.All {
			do(positionOf(ruling.Record), positionOf(ruling.Other))
		}
		return nil
	}
}

// Relations returns those of a run in memory.
func (o *Outcome) Relations() *Relations {
	w := o.walker
	return &Relations{
		Pool:        w.sets.Pool,
		All:         w.sets.Len(),
		OnlyAgainst: w.OnlyAgainst,
		Decided:     w.Decided(func(i uint32) int { return int(i) }),
		Copies:      relationOf(w.Copies, w.PoolCopies),
		SameVariant: relationOf(w.SameVariant),
		Matches: func(do func(a, b int)) error {
			for _, edges := range w.Edges {
				for _, e := range edges {
					do(int(e.A), int(e.B))
				}
			}
			for i := range w.Crowd.All() {
				do(int(i), int(i))
			}
			return nil
		},
		Links: func(do func(a, b int)) error {
			for slot, l := range w.links {
				if l.Exists() {
					do(int(l.Leader), int(w.matched.Records[slot]))
				}
			}
			return nil
		},
	}
}

func relationOf(lists ...[]join.Pair) Relation {
	return func(do func(a, b int)) error {
		for _, pairs := range lists {
			for _, pair := range pairs {
				a, b := pair.Records()
				do(int(a), int(b))
			}
		}
		return nil
	}
}

// FlagsInMemory are Flags for as many positions as they are long.
type FlagsInMemory []uint8

// Get implements Flags.
func (f FlagsInMemory) Get(position int) uint8 { return f[position] }

// Set implements Flags.
func (f FlagsInMemory) Set(position int, flags uint8) { f[position] = flags }
