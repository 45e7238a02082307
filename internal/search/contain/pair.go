package contain

import (
	"slices"
	"sync"
)

// A Measure says how much of one item a text has.
type Measure struct {
	// Coverage is the share of its words that lie in runs which the text has too.
	// An item that is shorter than a run is one run.
	Coverage float64
	IsShort  bool // too short to be searched for by that, under the defaults
}

// spellers are kept, since a caller may measure many single pairs.
var spellers = sync.Pool{New: func() any { return newSpeller(false) }}

// MeasurePair needs no index, and knows no stock.
func MeasurePair(itemText, text string) (m Measure) {
	s := spellers.Get().(*speller)
	defer spellers.Put(s)
	s.cutter.Cut(text)
	ofText := prefixesOf(nil, s.cutter.Hashes)
	spellings := s.spell(itemText)
	count := len(spellings[0].words)
	m.IsShort = Options{}.isShort(&item{words: int32(count), unspaced: int32(s.unspaced)})
	if count == 0 {
		return m
	}
	w := windowOf(min(count, DefaultRun))
	var runs []uint64
	for at := 0; at+w.words <= ofText.words(); at++ {
		runs = append(runs, w.at(ofText, at))
	}
	slices.Sort(runs)
	isCovered, covered := make([]bool, count), 0
	for _, spelled := range spellings {
		for at := 0; at+w.words <= len(spelled.words); at++ {
			_, isShared := slices.BinarySearch(runs, w.at(spelled.prefixes, at))
			for word := spelled.places[at].plain; isShared && word < spelled.places[at+w.words].plain; word++ {
				if !isCovered[word] {
					isCovered[word] = true
					covered++
				}
			}
		}
	}
	m.Coverage = float64(covered) / float64(count)
	return m
}
