package walk

import (
	"slices"

	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/shingle"
)

// prefixIndex lists the leaders by token and class.
type prefixIndex struct {
	*Walker
	lists map[uint64][]sizeList
}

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

func (x *prefixIndex) isEmpty() bool { return len(x.lists) == 0 }

func (x *prefixIndex) file(leader uint32, class uint64) {
	sketch := x.sets.Sketches[leader]
	for position, token := range x.Prefixes.Tokens(leader) {
		key := uint64(token) ^ class
		lists := x.lists[key]
		at := slices.IndexFunc(lists, func(s sizeList) bool { return s.size == sketch.Size })
		if at < 0 {
			at, lists = len(lists), append(lists, sizeList{size: sketch.Size})
			x.lists[key] = lists
		}
		s, left := &lists[at], sketch.Size-uint32(position)
		s.mostLeft, s.leaders = max(s.mostLeft, left), append(s.leaders, listedLeader{leader, left, sketch})
	}
}

func (x *prefixIndex) search(s *search, class uint64, wanted verdict.Verdict) {
	i, best := s.matched.Records[s.slot], &s.links[s.slot]
	sketch, least := s.sets.Sketches[i], s.least(wanted)
	size := int(sketch.Size)
	for position, token := range s.Prefixes.Tokens(i) {
		if size-position < least.LeastPartner(size) {
			return
		}
		for _, list := range x.lists[uint64(token)^class] {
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
				if !bound.Beats(*best) {
					break
				}
				if offer := s.compare(leader.record, wanted, least); offer.Beats(*best) {
					*best, least = offer, shingle.Threshold(offer.Similarity)
					needed = least.LeastOverlap(size, int(list.size))
				}
			}
		}
	}
}
