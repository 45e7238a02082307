package index

import (
	"slices"
	"sort"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/lookup"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/walk"
)

// nearest finds the records that reach the threshold and promise the best links, relatives aside.
// A promise has the exact similarity, and the best verdict that the profiles allow.
//
// Once it has as many as are wanted, it seeks only better ones. That leaves out
// most of a family on one template, and shortens the prefix.
type nearest struct {
	*finder
	reader *record.Reader // of the pool

	wanted int
	found  []walk.Link // the best first
	// seeks is the best verdict that the lists at hand may still hold.
	seeks    verdict.Verdict
	measured [256]uint32 // records that need no second look, as far as they fit, plus one
	prefix   prefixKeys
	lists    []lookup.List
}

// find returns the best promises, as many as are wanted if there are, until its next call.
func (n *nearest) find(wanted int) []walk.Link {
	set := n.set.Members()
	if len(set) == 0 {
		return nil
	}
	n.wanted, n.found = wanted, n.found[:0]
	clear(n.measured[:])
	for _, s := range n.segments {
		n.search(s, set)
	}
	if len(n.recent.postings) > 0 {
		sketch := shingle.SketchOf(set)
		n.seeks = verdict.Similar
		lookup.List{Postings: n.recent.postings}.Scan(&sketch, 0, n)
	}
	return n.found
}

func (n *nearest) search(s *segment, set []uint64) {
	keys := n.prefix.of(s, n.class, set, n.plan.Threshold())
	n.lists = n.lists[:0]
	underTokens := 0
	for _, key := range keys[1:] {
		list := s.postings.List(key)
		asm.Prefetch(n.reading.Kernel, list.Postings)
		n.lists = append(n.lists, list)
		underTokens += len(list.Postings)
	}
	sketch := s.sketchOf(set)

	// Where the numbers tell a family apart, the class is the shorter way to all that are similar.
	n.seeks = verdict.Similar
	class := s.postings.List(keys[0])
	if len(class.Postings) < underTokens {
		class.Scan(&sketch, 0, n)
		n.seeks = verdict.Conflict
	}
	for position, list := range n.lists {
		if n.worst().Verdict > n.seeks || len(set)-position < n.Least().LeastPartner(len(set)) {
			return
		}
		list.Scan(&sketch, position, n)
	}
}

// worst returns the link that a promise must beat. It is empty while more are wanted.
func (n *nearest) worst() walk.Link {
	if len(n.found) < n.wanted {
		return walk.Link{}
	}
	return n.found[len(n.found)-1]
}

// Least implements lookup.Seeker.
func (n *nearest) Least() shingle.Threshold {
	worst := n.worst()
	if worst.Verdict < n.seeks {
		return n.plan.Threshold()
	}
	return shingle.Threshold(worst.Similarity)
}

// Consider implements lookup.Seeker.
func (n *nearest) Consider(i uint32, most float64) bool {
	promise := walk.Link{Leader: i, Verdict: n.bestVerdict(&n.records.profiles[i]), Similarity: most}
	measured := &n.measured[i%uint32(len(n.measured))]
	if promise.Verdict == verdict.None || !promise.Beats(n.worst()) || *measured == i+1 {
		return false
	}
	*measured = i + 1
	if n.records.states[i] == removed || n.isRelative(i) || n.isTaken(i) {
		return false
	}
	_, set, _ := n.reader.Shingles(int(i)) // it has been read before
	similarity, matches := n.set.Match(set, n.plan.Threshold())
	promise.Similarity = similarity
	if !matches || !promise.Beats(n.worst()) {
		return false
	}
	n.keep(promise)
	return true
}

func (n *nearest) bestVerdict(other *profile) verdict.Verdict {
	switch {
	case other.parting != n.parting, other.cells.lacksAnyOf(n.partingCells):
		return verdict.None
	case other.class != n.class, other.cells.lacksAnyOf(n.bindingCells):
		return verdict.Conflict
	}
	return verdict.Similar
}

// keep puts a promise in its place, unless it is there already.
func (n *nearest) keep(promise walk.Link) {
	at := sort.Search(len(n.found), func(k int) bool { return !n.found[k].Beats(promise) })
	if at == len(n.found) || n.found[at] != promise {
		n.found = slices.Insert(n.found, at, promise)
		n.found = n.found[:min(len(n.found), n.wanted)]
	}
}
