package walk

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/tile"
	"github.com/neardup/neardup/internal/text/shingle"
)

// tileIndex has the leaders of each class in tiles, by their size.
type tileIndex struct {
	*Walker
	shelves map[uint64][]shelf // in the order of their sizes
	spare   int                // tiles that may be drawn while they are still nearly empty
}

// A shelf has the leaders of about one size, in their order.
type shelf struct {
	size  int
	tiles []tile.Tile
}

// shelfSize rounds a size down, by less than an eighth.
func shelfSize(size int) int {
	const keptBits = 4
	dropped := max(bits.Len(uint(size))-keptBits, 0)
	return size >> dropped << dropped
}

func newTileIndex(w *Walker, lasts bool) *tileIndex {
	x := &tileIndex{Walker: w, shelves: map[uint64][]shelf{}}
	if lasts {
		x.spare = 64
	}
	return x
}

func (x *tileIndex) isEmpty() bool { return len(x.shelves) == 0 }

func shelfAt(shelves []shelf, size int) int {
	return sort.Search(len(shelves), func(k int) bool { return shelves[k].size >= shelfSize(size) })
}

func (x *tileIndex) file(leader uint32, class uint64) {
	m, shelves := x.Rows.Member(leader), x.shelves[class]
	at := shelfAt(shelves, m.Size)
	if at == len(shelves) || shelves[at].size != shelfSize(m.Size) {
		shelves = slices.Insert(shelves, at, shelf{size: shelfSize(m.Size)})
		x.shelves[class] = shelves
	}
	s := &shelves[at]
	if len(s.tiles) == 0 || s.tiles[len(s.tiles)-1].IsFull() {
		s.tiles = append(s.tiles, tile.Tile{})
	}
	last := &s.tiles[len(s.tiles)-1]
	last.Add(m)
	// The rows take 128 KiB, which is too much for each of many small classes.
	const worthTheTime, worthTheMemory = 8, 128
	count := len(last.Records)
	if !last.IsDrawn() && (count == worthTheMemory || count == worthTheTime && x.spare > 0) {
		x.spare--
		last.Draw(new(asm.Tile), x.Rows.Member)
	}
}

// search starts from the record's own size, where the best match is likeliest. The better that is, the sooner
// the other tiles are ruled out.
func (x *tileIndex) search(s *search, class uint64, wanted verdict.Verdict) {
	shelves := x.shelves[class]
	if len(shelves) == 0 {
		return
	}
	m := x.Rows.Member(x.matched.Records[s.slot])
	own := shelfAt(shelves, m.Size)
	for distance := 0; own+distance < len(shelves) || own-distance > 0; distance++ {
		for _, at := range [...]int{own + distance, own - distance - 1} {
			for k := 0; 0 <= at && at < len(shelves) && k < len(shelves[at].tiles); k++ {
				s.lookThrough(&shelves[at].tiles[k], &m, wanted)
			}
		}
	}
}

func (s *search) lookThrough(t *tile.Tile, m *tile.Member, wanted verdict.Verdict) {
	best, least := &s.links[s.slot], s.least(wanted)
	if best.Verdict == wanted && best.Leader < t.Records[0] { // of equals the earliest wins
		const justAbove = 1 + 1e-9
		least *= justAbove
	}
	needed := t.Needed(m.Size, least)
	if needed == 0 {
		return
	}
	sketch := &s.sets.Sketches[m.Record]
	s.lanes = t.AppendPassing(s.lanes[:0], s.sets.Kernel, m, needed)
	for _, lane := range s.lanes {
		leader := t.Records[lane]
		other := &s.sets.Sketches[leader]
		size, shared := int(other.Size), sketch.MostShared(other)
		needed = least.LeastOverlap(m.Size, size)
		if shared < needed || s.sets.RulesOut(m.Record, leader, m.Size+size-2*needed) {
			continue
		}
		if offer := s.compare(leader, wanted, least); offer.Beats(*best) {
			*best, least = offer, shingle.Threshold(offer.Similarity)
		}
	}
}
