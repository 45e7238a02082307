package walk

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/shingle"
)

// leaders finds a crowd member's best match among the crowd's leaders, exactly,
// through an index of their prefixes.
//
// The walk goes block by block. All threads search the leaders of earlier blocks
// at once, which leaves the walk itself only those of the block it is in.
//
// Each leader is filed under its classes, so that a family whose members differ
// in a number or a picture never meets while similar matches are sought. Where
// conflicts count, it is filed a second time, by no more than decisions have settled.
type leaders struct {
	*Walker
	classes         []*classes
	earlier, recent index
	recentRecords   []uint32
	searches        []search        // by worker
	textsSeen       map[string]bool // for isRepeat
	repeats         map[uint32]bool
}

// index lists the leaders by token and class.
type index map[uint64][]sizeList

// sizeList holds the leaders of one size that have a token. How much of them is
// left from that token on bounds their similarity to any record, so a search can
// pass over a whole list, or leave it at the first leader that reaches the bound.
type sizeList struct {
	size, mostLeft uint32
	leaders        []listedLeader // in order
}

type listedLeader struct {
	record, left uint32
	sketch       shingle.Sketch
}

func newLeaders(w *Walker) *leaders {
	return &leaders{
		Walker:    w,
		classes:   w.classesToSearch(),
		earlier:   index{},
		recent:    index{},
		textsSeen: map[string]bool{},
		repeats:   map[uint32]bool{},
		searches:  make([]search, w.sets.Threads()),
	}
}

// startBlock links the free crowd members in these slots to the leaders so far.
func (l *leaders) startBlock(ctx context.Context, from, to int, dropped []bool) error {
	for _, i := range l.recentRecords {
		l.file(l.earlier, i)
	}
	clear(l.recent)
	l.recentRecords = l.recentRecords[:0]
	if len(l.earlier) == 0 {
		return ctx.Err()
	}
	return parallel.Ranges(ctx, len(l.searches), to-from, 16, func(worker, first, end int) error {
		for slot := from + first; slot < from+end; slot++ {
			if !dropped[slot] && int(l.matched.Records[slot]) >= l.sets.Pool {
				l.improve(worker, l.earlier, slot)
			}
		}
		return nil
	})
}

// visit links a record to the leaders of its own block.
func (l *leaders) visit(slot int) { l.improve(0, l.recent, slot) }

// add makes a record a leader.
func (l *leaders) add(i uint32) {
	if l.classes != nil && l.inCrowd(i) {
		if l.loosest == verdict.Conflict && l.isRepeat(l.matched.Slot(i), l.textsSeen) {
			l.repeats[i] = true
		}
		l.file(l.recent, i)
		l.recentRecords = append(l.recentRecords, i)
	}
}

func (l *leaders) file(in index, i uint32) {
	sketch := l.sets.Sketches[i]
	under := func(class uint64) {
		for position, token := range l.Prefixes.Tokens(i) {
			key := uint64(token) ^ class
			lists := in[key]
			at := slices.IndexFunc(lists, func(s sizeList) bool { return s.size == sketch.Size })
			if at < 0 {
				at, lists = len(lists), append(lists, sizeList{size: sketch.Size})
				in[key] = lists
			}
			s, left := &lists[at], sketch.Size-uint32(position)
			s.mostLeft, s.leaders = max(s.mostLeft, left), append(s.leaders, listedLeader{i, left, sketch})
		}
	}
	for _, c := range l.classes {
		if c.wanted == verdict.Conflict && l.repeats[i] {
			continue
		}
		for class := range c.toFileUnder(l.matched.Slot(i)) {
			under(class)
		}
	}
}

// improve replaces the link of a slot if the index has a better one.
func (l *leaders) improve(worker int, in index, slot int) {
	if len(in) == 0 || !l.inCrowd(l.matched.Records[slot]) || l.links[slot].Verdict > verdict.Similar {
		return
	}
	s := &l.searches[worker]
	s.Walker, s.worker, s.slot, s.loaded = l.Walker, worker, slot, false
	for _, c := range l.classes {
		if l.links[slot].Verdict > c.wanted {
			return
		}
		for class := range c.toSearch(slot) {
			s.run(in, class, c.wanted)
		}
	}
}

// search is one goroutine's search on behalf of one record.
type search struct {
	*Walker
	worker   int
	slot     int
	set      shingle.Set
	loaded   bool
	verified [256]uint32 // leaders met under an earlier token, as far as they fit, plus one
}

// run looks through one class for a better link with the wanted verdict.
func (s *search) run(in index, class uint64, wanted verdict.Verdict) {
	i, best := s.matched.Records[s.slot], &s.links[s.slot]
	sketch, least := s.sets.Sketches[i], s.Threshold
	if best.Verdict == wanted {
		least = shingle.Threshold(best.Similarity)
	}
	size := int(sketch.Size)
	clear(s.verified[:])
	for position, token := range s.Prefixes.Tokens(i) {
		if size-position < least.LeastPartner(size) {
			return
		}
		for _, list := range in[uint64(token)^class] {
			// This bound holds if no earlier token is shared. If one is, the leader has had its turn.
			mostShared := min(size-position, int(list.mostLeft))
			needed := least.LeastOverlap(size, int(list.size))
			for k := 0; k < len(list.leaders) && mostShared >= needed; k++ {
				leader := &list.leaders[k]
				if min(int(leader.left), sketch.MostShared(&leader.sketch)) < needed ||
					s.sets.RulesOut(i, leader.record, size+int(list.size)-2*needed) {
					continue
				}
				most := shingle.Jaccard(mostShared, size, int(list.size))
				bound := Link{Leader: leader.record, Verdict: wanted, Similarity: most}
				if !bound.beats(*best) {
					break
				}
				if offer := s.compare(leader.record, wanted, least); offer.beats(*best) {
					*best, least = offer, shingle.Threshold(offer.Similarity)
					needed = least.LeastOverlap(size, int(list.size))
				}
			}
		}
	}
}

// compare returns the link to a leader, or none unless it is new, of the wanted
// verdict and similar enough.
func (s *search) compare(leader uint32, wanted verdict.Verdict, least shingle.Threshold) Link {
	verified, slot := &s.verified[leader%uint32(len(s.verified))], s.matched.Slot(leader)
	if *verified == leader+1 || s.shareWording(s.slot, slot) {
		return Link{}
	}
	m := s.matchOf(s.worker, s.slot, slot)
	if m.verdict != wanted {
		return Link{}
	}
	*verified = leader + 1
	if !s.loaded {
		s.set.Load(s.sets.Set(s.matched.Records[s.slot]))
		s.loaded = true
	}
	if similarity, ok := s.set.Match(s.sets.Set(leader), least); ok {
		m.similarity = similarity
		return s.offer(s.worker, m)
	}
	return Link{}
}
