package walk

import (
	"iter"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/shingle"
)

// classes sorts the crowd by what a similar match must have in common. A class is
// a hash of a record's numbers and negations, and of at most one of its content
// cells. A leader offers one for each cell, and one for none. A record seeks only
// the rarest of its own, since a leader that covers it offers them all.
type classes struct {
	*Walker
	counts map[uint64]classCount
}

type classCount struct{ offered, sought int32 }

func newClasses(w *Walker) *classes {
	c := &classes{w, map[uint64]classCount{}}
	if w.Crowd == nil || w.loosest > verdict.Similar {
		return c
	}
	for i := range w.Crowd.All() {
		for class := range c.offeredBy(w.matched.Slot(i)) {
			c.counts[class] = classCount{offered: c.counts[class].offered + 1}
		}
	}
	for i := range w.Crowd.All() {
		for class := range c.toSearch(w.matched.Slot(i)) {
			c.counts[class] = classCount{c.counts[class].offered, c.counts[class].sought + 1}
		}
	}
	return c
}

// classOf takes the hash zero for none. The pool has classes of its own, since
// fewer columns may count against it.
func (c *classes) classOf(slot int, hash content.CellHash, inPool bool) uint64 {
	class := c.traits[slot].Class() + shingle.Mix(uint64(hash)+1)
	if inPool && c.cellHashes != nil {
		return ^class
	}
	return class
}

func (c *classes) offeredBy(leader int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		more := yield(c.classOf(leader, 0, c.isAgainst(leader)))
		for _, hash := range c.cellHashesOf(leader) {
			more = more && yield(c.classOf(leader, hash, c.isAgainst(leader)))
		}
	}
}

// toFileUnder yields the classes of a leader that some record seeks.
func (c *classes) toFileUnder(leader int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for class := range c.offeredBy(leader) {
			if c.counts[class].sought > 0 && !yield(class) {
				return
			}
		}
	}
}

// toSearch yields the classes in which a record may have a similar leader: one
// among the inputs, and one in the pool.
func (c *classes) toSearch(slot int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if c.isAgainst(slot) {
			return
		}
		class := c.rarest(slot, false)
		if c.counts[class].offered > 1 && !yield(class) { // one offer is its own
			return
		}
		if c.cellHashes == nil || c.sets.Against == 0 {
			return
		}
		class = c.rarest(slot, true)
		if c.counts[class].offered > 0 {
			yield(class)
		}
	}
}

func (c *classes) rarest(slot int, inPool bool) uint64 {
	rarest := c.classOf(slot, 0, inPool)
	for _, hash := range c.cellHashesOf(slot) {
		class := c.classOf(slot, hash, inPool)
		if hash.Counts(inPool) && c.counts[class].offered < c.counts[rarest].offered {
			rarest = class
		}
	}
	return rarest
}
