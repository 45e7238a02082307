package index

import (
	"math"
	"slices"
	"sort"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/lookup"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/walk"
)

// nearest finds the records that reach the threshold and promise the best links, those of the shortlist aside.
// A promise has the exact similarity, and the best verdict that the classes and the content allow.
//
// Once it has as many as are wanted, it seeks only better ones. That leaves out
// most of a family on one template, and shortens the prefix.
type nearest struct {
	*finder

	wanted int
	found  []walk.Link // the best first
	// seeks is the best verdict that the lists at hand may still hold.
	seeks    verdict.Verdict
	measured [256]uint32 // records that need no second look, as far as they fit, plus one
	tokens   []prefix.Token
	lists    []lookup.List
	crowd    *crowd // of the segment at hand

	// Few searches need these two of the record at hand. See prepare.
	class      class
	wideSketch shingle.WideSketch
}

// everyPromise asks find for all. They then come in no order, and some of them twice.
const everyPromise = math.MaxInt

// find returns the best promises, up to as many as are wanted. They are valid until its next call.
func (n *nearest) find(wanted int) []walk.Link {
	set := n.set.Members()
	if len(set) == 0 {
		return nil
	}
	n.wanted, n.found = wanted, n.found[:0]
	n.class = 0
	clear(n.measured[:])
	for _, s := range n.segments {
		n.search(s, set)
	}
	if len(n.recent.postings) > 0 {
		sketch := shingle.SketchOf(set)
		n.seeks, n.crowd = verdict.Similar, &crowd{}
		lookup.List{Postings: n.recent.postings}.Scan(&sketch, 0, n)
	}
	return n.found
}

func (n *nearest) search(s *segment, set []uint64) {
	n.tokens = s.order.Prefix(n.tokens, set, n.plan.Threshold())
	n.lists = n.lists[:0]
	for _, token := range n.tokens {
		n.lists = append(n.lists, s.postings.List(lookup.KeyOf(token)))
	}
	for _, list := range n.lists {
		list.Prefetch(n.reading.Kernel)
	}
	sketch := s.sketchOf(set)

	n.crowd = &s.crowd
	crowdRead := 0
	hasSearchedClass := false
	for position, list := range n.lists {
		n.seeks = verdict.Similar
		if len(set)-position < n.Least().LeastPartner(len(set)) {
			return
		}
		isCrowded := len(list.Postings) > longestUncrowded
		list = list.Within(n.Least(), len(set), position)
		// Where the numbers tell a family apart, the class is the shorter way to all of it that are similar.
		if isCrowded && !hasSearchedClass && len(list.Postings) > longestUncrowded {
			crowdRead += len(list.Postings)
			hasSearchedClass = n.searchClass(&sketch, crowdRead)
		}
		if isCrowded && hasSearchedClass {
			n.seeks = verdict.Conflict
		}
		if n.worst().Verdict <= n.seeks {
			list.Scan(&sketch, position, n)
		}
	}
}

// searchClass goes through the members of the crowd that have the record's class, unless they are too many.
func (n *nearest) searchClass(sketch *shingle.Sketch, most int) (isDone bool) {
	n.prepare()
	list := n.crowd.byClass.List(n.class.key())
	if len(list.Postings) > most {
		return false
	}
	list.Scan(sketch, 0, n)
	return true
}

func (n *nearest) prepare() {
	if n.class == 0 {
		n.class = n.describer.classOf(0)
		n.wideSketch = shingle.WideSketchOf(n.set.Members())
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

// Consider implements lookup.Seeker. It takes the cheaper looks first.
func (n *nearest) Consider(i uint32, size int, most float64) bool {
	promise := walk.Link{Leader: i, Verdict: n.seeks, Similarity: most}
	worst := n.worst()
	measured := &n.measured[i%uint32(len(n.measured))]
	if !promise.Beats(worst) || *measured == i+1 {
		return false
	}
	n.prepare()
	if wide := n.crowd.wideSketchOf(i); wide != nil {
		promise.Verdict = n.bestVerdict(i, n.records.knownClass(i))
		if promise.Verdict == verdict.None || !promise.Beats(worst) {
			return false
		}
		promise.Similarity = min(most, n.mostByWideSketch(wide, size))
		if promise.Similarity < n.plan.Settings.Threshold || !promise.Beats(worst) {
			return false
		}
	}
	*measured = i + 1
	if n.records.states[i] == removed || n.isListed(i) || n.isTaken(i) {
		return false
	}
	_, set, _ := n.pool.reader.Shingles(int(i)) // it has been read before
	similarity, matches := n.set.Match(set, n.plan.Threshold())
	if !matches {
		return false
	}
	promise.Verdict, promise.Similarity = n.bestVerdict(i, n.records.classOf(i, n.pool)), similarity
	if promise.Verdict == verdict.None || !promise.Beats(worst) {
		return false
	}
	n.keep(promise)
	return true
}

func (n *nearest) mostByWideSketch(other *shingle.WideSketch, size int) float64 {
	if size == lookup.HugeSize {
		return 1
	}
	own := len(n.set.Members())
	return shingle.Jaccard((own+size-n.wideSketch.Differing(other))/2, own, size)
}

func (n *nearest) bestVerdict(i uint32, other class) verdict.Verdict {
	var cells cellMask
	if n.cells != 0 {
		cells = n.records.cells[i]
	}
	switch {
	case other.isPartedFrom(n.class), cells.lacksAnyOf(n.partingCells):
		return verdict.None
	case other != n.class, cells.lacksAnyOf(n.bindingCells):
		return verdict.Conflict
	}
	return verdict.Similar
}

// keep puts a promise in its place, unless it is there already.
func (n *nearest) keep(promise walk.Link) {
	if n.wanted == everyPromise {
		n.found = append(n.found, promise)
		return
	}
	at := sort.Search(len(n.found), func(k int) bool { return !n.found[k].Beats(promise) })
	if at == len(n.found) || n.found[at] != promise {
		n.found = slices.Insert(n.found, at, promise)
		n.found = n.found[:min(len(n.found), n.wanted)]
	}
}
