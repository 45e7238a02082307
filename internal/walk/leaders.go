package walk

import (
	"context"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/shingle"
)

// leaders finds a crowd member's best match among the crowd's leaders, exactly,
// through an index of their prefixes or of tiles.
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

// An index lists leaders by their class.
type index interface {
	file(leader uint32, class uint64)
	// search looks through one class for a better link with the wanted verdict.
	search(s *search, class uint64, wanted verdict.Verdict)
	isEmpty() bool
}

// newIndex is told whether the index will last, and so is worth more memory.
func (w *Walker) newIndex(lasts bool) index {
	if w.Rows != nil {
		return newTileIndex(w, lasts)
	}
	return &prefixIndex{w, map[uint64][]sizeList{}}
}

func newLeaders(w *Walker) *leaders {
	return &leaders{
		Walker:    w,
		classes:   w.classesToSearch(),
		earlier:   w.newIndex(true),
		recent:    w.newIndex(false),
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
	l.recent = l.newIndex(false)
	l.recentRecords = l.recentRecords[:0]
	if l.earlier.isEmpty() {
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
	for _, c := range l.classes {
		if c.wanted == verdict.Conflict && l.repeats[i] {
			continue
		}
		for class := range c.toFileUnder(l.matched.Slot(i)) {
			in.file(i, class)
		}
	}
}

// improve replaces the link of a slot if the index has a better one.
func (l *leaders) improve(worker int, in index, slot int) {
	if in.isEmpty() || !l.inCrowd(l.matched.Records[slot]) || l.links[slot].Verdict > verdict.Similar {
		return
	}
	s := &l.searches[worker]
	s.Walker, s.worker, s.slot, s.loaded = l.Walker, worker, slot, false
	s.set.Kernel = l.sets.Kernel
	for _, c := range l.classes {
		if l.links[slot].Verdict > c.wanted {
			return
		}
		for class := range c.toSearch(slot) {
			clear(s.verified[:])
			in.search(s, class, c.wanted)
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
	lanes    []int
	verified [256]uint32 // leaders met under an earlier token, as far as they fit, plus one
}

// least is the similarity that a leader with the wanted verdict must reach to be any better than the best so far.
func (s *search) least(wanted verdict.Verdict) shingle.Threshold {
	if best := &s.links[s.slot]; best.Verdict == wanted {
		return shingle.Threshold(best.Similarity)
	}
	return s.Threshold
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
		return s.offer(s.worker, s.measured(s.worker, m, similarity))
	}
	return Link{}
}
