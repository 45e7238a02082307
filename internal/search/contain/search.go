package contain

import (
	"cmp"
	"slices"

	"github.com/neardup/neardup/internal/text/words"
)

// A Hit is an item that a text contains.
type Hit struct {
	Item     int
	Coverage float64
	From, To int // the bytes of the text where most of the item stands
}

// A Searcher holds one goroutine's scratch memory.
type Searcher struct {
	*Index
	text     string
	cutter   words.Cutter
	prefixes prefixes
	pieces   []uint32 // the words where a piece starts that the filter lets through
	passing  []uint32 // likewise for the runs
	fields   []int    // the words before each field, and then all
	shared   []sharedRun
	hits     []Hit
	met      map[meeting]bool
}

// A sharedRun is a run of an item, and the word of the text where it first starts.
type sharedRun struct {
	from, to uint32
	at       int
}

// NewSearcher returns a searcher for one goroutine.
func (x *Index) NewSearcher() *Searcher {
	return &Searcher{Index: x, cutter: words.Cutter{EachCharacter: x.cutsCharacters()}, met: map[meeting]bool{}}
}

// Search returns the items that a text contains, the best covered first, and else
// in their order. They are valid until the next call. U+001F parts the text's fields.
func (s *Searcher) Search(text string) []Hit {
	s.text, s.hits = text, s.hits[:0]
	clear(s.met)
	s.cutter.Cut(text)
	s.prefixes = prefixesOf(s.prefixes, s.cutter.Hashes)
	s.pieces = s.filter.sample(s.pieces, s.prefixes)
	s.passing = s.filter.appendRuns(s.passing[:0], s.pieces, s.prefixes)
	if s.wholes.longestField > 0 {
		s.findFields()
	}
	if len(s.wholes.windows) > 0 {
		for _, at := range s.passing {
			s.findAnywhere(s.window.at(s.prefixes, int(at)), int(at))
		}
	}
	s.findSharedRuns()
	for shared := s.shared; len(shared) > 0; {
		shared = s.measureFirstItem(shared)
	}
	return bestOfEachItem(s.hits)
}

// bestOfEachItem sorts the hits as Search returns them.
func bestOfEachItem(hits []Hit) []Hit {
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(a.Item-b.Item, cmp.Compare(b.Coverage, a.Coverage), a.From-b.From, a.To-b.To)
	})
	hits = slices.CompactFunc(hits, func(a, b Hit) bool { return a.Item == b.Item })
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Coverage, a.Coverage), a.Item-b.Item) })
	return hits
}

// findSharedRuns looks each different run up once, however often the text repeats it.
func (s *Searcher) findSharedRuns() {
	hashAt := func(at uint32) uint64 { return s.window.at(s.prefixes, int(at)) }
	slices.SortFunc(s.passing, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(hashAt(a), hashAt(b)), cmp.Compare(a, b))
	})
	s.shared = s.shared[:0]
	for k, at := range s.passing {
		if k == 0 || hashAt(at) != hashAt(s.passing[k-1]) {
			s.runs.each(hashAt(at), func(r run) { s.shared = append(s.shared, sharedRun{r.from, r.to, int(at)}) })
		}
	}
	slices.SortFunc(s.shared, func(a, b sharedRun) int { return cmp.Compare(a.from, b.from) })
}

// measureFirstItem takes the runs of one item, and returns the rest.
func (s *Searcher) measureFirstItem(shared []sharedRun) []sharedRun {
	number := s.itemAt(shared[0].from)
	count, covered, reached := 0, 0, uint32(0)
	for ; count < len(shared) && shared[count].from < s.starts[number+1]; count++ {
		covered += s.ownWords(max(shared[count].from, reached), shared[count].to)
		reached = max(reached, shared[count].to)
	}
	if it := &s.items[number]; it.way == ByRuns && covered >= int(it.needed) {
		first, last := densest(shared[:count], 2*int(it.words))
		s.hits = append(s.hits, s.hitOf(number, float64(covered)/float64(it.own), first, last+s.window.words))
	}
	return shared[count:]
}

// densest returns the first and last start of the most runs that start within so many words of the text.
func densest(shared []sharedRun, reach int) (first, last int) {
	slices.SortFunc(shared, func(a, b sharedRun) int { return a.at - b.at })
	from, most := 0, 0
	for to, r := range shared {
		for r.at-shared[from].at > reach {
			from++
		}
		if to-from+1 > most {
			most, first, last = to-from+1, shared[from].at, r.at
		}
	}
	return first, last
}

func (s *Searcher) hitOf(number int, coverage float64, fromWord, toWord int) Hit {
	return Hit{number, coverage, s.cutter.Start(s.text, fromWord), int(s.cutter.Ends[toWord-1])}
}
