package walk

import (
	"iter"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/shingle"
)

// classes sorts the crowd by what a match with some verdict must have in common. A class
// is a hash of some of a record's traits, and of at most one of its content
// cells. A leader offers one for each cell, and one for none. A record seeks only
// the rarest of its own, since a leader that covers it offers them all.
type classes struct {
	*Walker
	wanted  verdict.Verdict
	aspects verdict.Aspects      // that must agree
	cells   [][]content.CellHash // that must agree, by slot
	counts  map[uint64]classCount
}

type classCount struct{ offered, sought int32 }

// classesToSearch returns those of each verdict that the current walk seeks in the crowd, the closer first.
func (w *Walker) classesToSearch() []*classes {
	if w.Crowd == nil || w.loosest > verdict.Similar {
		return nil
	}
	const all = verdict.Numbers | verdict.Negations
	similar, wide := newClasses(w, verdict.Similar, all, w.cellHashes), w.Rulings.Wide
	switch {
	case w.loosest == verdict.Conflict && (w.Conflicts || w.cellHashes != nil):
		return []*classes{similar, newClasses(w, verdict.Conflict, wide.PartingAspects(), w.wide.parting)}
	case w.loosest == verdict.Similar && wide != nil && wide.HasSameColumn:
		return []*classes{similar, newClasses(w, verdict.Conflict, all, w.wide.binding)}
	}
	return []*classes{similar}
}

func newClasses(w *Walker, wanted verdict.Verdict, aspects verdict.Aspects, cells [][]content.CellHash) *classes {
	c := &classes{w, wanted, aspects, cells, map[uint64]classCount{}}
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
	class := c.traits[slot].Class(c.aspects) + shingle.Mix(uint64(hash)+uint64(c.wanted))
	if inPool && c.cells != nil {
		return ^class
	}
	return class
}

func (c *classes) offeredBy(leader int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		more := yield(c.classOf(leader, 0, c.isAgainst(leader)))
		for _, hash := range cellsIn(c.cells, leader) {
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

// toSearch yields the classes in which a record may have a leader: one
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
		if c.cells == nil || c.sets.Against == 0 {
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
	for _, hash := range cellsIn(c.cells, slot) {
		class := c.classOf(slot, hash, inPool)
		if hash.Counts(inPool) && c.counts[class].offered < c.counts[rarest].offered {
			rarest = class
		}
	}
	return rarest
}
