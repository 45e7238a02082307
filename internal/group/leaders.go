package group

import (
	"slices"

	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/verdict"
)

// leaders finds a crowd member's best match among the crowd's leaders, exactly,
// through an index of their prefixes.
//
// Each leader is filed under its numbers and negations, so that a numbered
// family never meets while similar matches are sought. Where conflicts count,
// it is filed a second time without them.
type leaders struct {
	*walker
	anyClass bool
	shelves  map[uint64][]shelf
	set      shingle.Set
	lastSeen []uint32 // by slot: the search that last verified this leader
	search   uint32
}

// shelf holds the leaders of one size that have a token at one position. That
// bounds the similarity of them all, so a search can pass over a whole shelf,
// or leave it at the first leader that reaches the bound.
type shelf struct {
	size, position uint32
	leaders        []shelved // in order
}

type shelved struct {
	sketch shingle.Sketch
	record uint32
}

func newLeaders(w *walker, loosest verdict.Verdict) *leaders {
	return &leaders{
		walker: w, anyClass: w.Conflicts && loosest == verdict.Conflict,
		shelves: map[uint64][]shelf{}, lastSeen: make([]uint32, len(w.links)),
	}
}

func (l *leaders) add(i uint32) {
	l.file(i, l.traits[l.matched.Slot(i)].Class())
	if l.anyClass {
		l.file(i, 0)
	}
}

func (l *leaders) file(i uint32, class uint64) {
	leader := shelved{l.sets.Sketches[i], i}
	for position, token := range l.Prefixes.Tokens(i) {
		key := uint64(token) ^ class
		shelves := l.shelves[key]
		at := slices.IndexFunc(shelves, func(s shelf) bool { return s.size == leader.sketch.Size && int(s.position) == position })
		if at < 0 {
			l.shelves[key] = append(shelves, shelf{leader.sketch.Size, uint32(position), []shelved{leader}})
		} else {
			shelves[at].leaders = append(shelves[at].leaders, leader)
		}
	}
}

// best returns record i's best link, given the best that its edges offer.
func (l *leaders) best(i uint32, best link) link {
	l.set.Load(l.sets.Set(i))
	best = l.improve(i, l.traits[l.matched.Slot(i)].Class(), verdict.Similar, best)
	if l.anyClass && best.verdict <= verdict.Conflict {
		best = l.improve(i, 0, verdict.Conflict, best)
	}
	return best
}

// improve searches one class for a better link with the wanted verdict.
func (l *leaders) improve(i uint32, class uint64, wanted verdict.Verdict, best link) link {
	l.search++
	sketch, traits := &l.sets.Sketches[i], &l.traits[l.matched.Slot(i)]
	size, least := int(sketch.Size), l.Threshold
	if best.verdict == wanted {
		least = shingle.Threshold(best.similarity)
	}
	for position, token := range l.Prefixes.Tokens(i) {
		for _, s := range l.shelves[uint64(token)^class] {
			// This bound holds if no earlier token is shared. If one is, the leader has had its turn.
			mostShared := min(size-position, int(s.size-s.position))
			needed := least.LeastOverlap(size, int(s.size))
			if mostShared < needed {
				continue
			}
			bound := link{verdict: wanted, similarity: shingle.Jaccard(mostShared, size, int(s.size))}
			for k := range s.leaders {
				leader := &s.leaders[k]
				if sketch.MostShared(&leader.sketch) < needed {
					continue
				}
				if bound.leader = leader.record; !bound.beats(best) {
					break
				}
				slot := l.matched.Slot(leader.record)
				if l.lastSeen[slot] == l.search || verdict.Between(traits, &l.traits[slot]) != wanted {
					continue
				}
				l.lastSeen[slot] = l.search
				similarity, ok := l.set.Match(l.sets.Set(leader.record), least)
				if offer := (link{leader.record, wanted, similarity}); ok && offer.beats(best) {
					best, least = offer, shingle.Threshold(similarity)
					needed = least.LeastOverlap(size, int(s.size))
				}
			}
		}
	}
	return best
}
