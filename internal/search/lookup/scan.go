package lookup

import (
	"math/bits"
	"sort"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A List is the postings under one token, among a few under others.
type List struct {
	Postings []Posting
	tag      uint8
	isSorted bool // by size, and then by position
}

// A Seeker looks for the records that are most like one set.
type Seeker interface {
	// Least returns the similarity below which it has no use for a record. During a scan, it may only rise.
	Least() shingle.Threshold
	// Consider is shown a record that may reach that, the size of its set, and the most that their
	// similarity can be. It reports whether Least may have risen.
	Consider(record uint32, size int, most float64) bool
}

// Scan shows a seeker the records of the list that may match its set, given that set's sketch
// and the position of the list's token in its prefix. It goes by the positions, as if no earlier
// token were shared: a record that shares one has had its turn in that token's list.
func (l List) Scan(sketch *shingle.Sketch, position int, seeker Seeker) {
	for len(l.Postings) > 0 {
		l.Postings = l.scanUntilRise(sketch, position, seeker)
	}
}

// scanUntilRise returns the postings that are left when the seeker asks for more than it did.
func (l *List) scanUntilRise(sketch *shingle.Sketch, position int, seeker Seeker) []Posting {
	least := seeker.Least()
	size := int(sketch.Size)
	left := size - position
	largest := least.LargestPartner(size, left)
	rest := l.Within(least, size, position)
	own := bitsOf(sketch)
	allowed := int(float64(size+largest) * least.DifferingShare())
	leastShare := least.LeastShare()
	// bound returns the most that can be shared with a record whose sketch differs in so many bits.
	bound := func(p *Posting, differing int) (shared int, isEnough bool) {
		other := int(p.size)
		shared = min(left, other-int(p.position), (size+other-differing)/2)
		return shared, float64(shared) >= float64(size+other)*leastShare || other == HugeSize
	}
	for len(rest.Postings) > 0 {
		const stretch = 64
		postings := rest.Postings[:min(stretch, len(rest.Postings))]
		k := skipUnlike(postings, own, allowed)
		p := &postings[min(k, len(postings)-1)]
		rest.Postings = rest.Postings[min(k+1, len(postings)):]
		if _, isEarlyEnough := bound(p, 0); !isEarlyEnough && l.isSorted { // nor are the others of its size
			rest.Postings = rest.Postings[rest.firstOfSize(int(p.size)+1):]
			continue
		}
		shared, isEnough := bound(p, p.differing(own))
		if !isEnough || p.tag != l.tag {
			continue
		}
		most := 1.0
		if p.size != HugeSize {
			most = shingle.Jaccard(shared, size, int(p.size))
		}
		if seeker.Consider(p.record, int(p.size), most) && seeker.Least() > least {
			break
		}
	}
	return rest.Postings
}

// Within leaves out most records that are too small or too large to match a set, given
// that set's size and the position of the list's token in its prefix.
func (l List) Within(t shingle.Threshold, size, position int) List {
	if l.isSorted {
		l.Postings = l.Postings[l.firstOfSize(min(t.LeastPartner(size), HugeSize)):]
		l.Postings = l.Postings[:l.firstOfSize(t.LargestPartner(size, size-position)+1)]
	}
	return l
}

func (l *List) firstOfSize(size int) int {
	postings := l.Postings
	switch {
	case len(postings) == 0 || int(postings[0].size) >= size:
		return 0
	case int(postings[len(postings)-1].size) < size:
		return len(postings)
	}
	return sort.Search(len(postings), func(k int) bool { return int(postings[k].size) >= size })
}

// Prefetch starts to bring the list into the cache.
func (l List) Prefetch(k asm.Kernel) { asm.Prefetch(k, l.Postings) }

// skipUnlike returns the first posting whose sketch differs in no more bits than allowed, or else the end.
func skipUnlike(postings []Posting, own bitmap, allowed int) int {
	for k := range postings {
		if postings[k].differing(own) <= allowed {
			return k
		}
	}
	return len(postings)
}

func (p *Posting) differing(own bitmap) int {
	return bits.OnesCount64(p.bits.low^own.low) + bits.OnesCount64(p.bits.high^own.high)
}
