// Package contain finds the items of test sets within other texts.
//
// A run is some words in a row, and is known by its hash. A run that many items of one
// benchmark share is stock. An item's own words are those that lie in no stock run, and its
// coverage by a text is the share of them that lie in runs which the text has too.
//
// An item that has too few own words for that is found only whole: anywhere in a
// text, or if it is also too short, only where it fills fields of the text.
package contain

import (
	"cmp"
	"math"

	"github.com/neardup/neardup/internal/text/shingle"
)

// Options say when a text contains an item. The zero value of each field is its default.
type Options struct {
	Shingle   shingle.Spec // the length of a run
	Threshold float64      // the least coverage
	AnyRun    bool         // any coverage above zero is enough
}

// The defaults. docs/decontaminate.md has the measurements behind them.
const (
	DefaultRun       = 8
	DefaultThreshold = 0.5

	// StockItems is how many different items of a benchmark make a run that they share stock.
	StockItems = 5
)

// The fewest words that a text must share with an item for that to be no chance.
const (
	leastOfAll  = 8  // if they are all of its own words
	leastOfPart = 10 // if they are not, since a common opening of a question is nearly that long
	// leastUnspaced takes the place of both where words are single characters, which say less.
	leastUnspaced = 13
)

// leastWords weighs one of those by an item's script. A length of run that the user has chosen takes its place.
func (o Options) leastWords(it *item, ifSpaced int) int {
	return cmp.Or(o.Shingle.K, ifSpaced+(leastUnspaced-ifSpaced)*int(it.unspaced)/max(int(it.words), 1))
}

func (o Options) isShort(it *item) bool { return int(it.words) < o.leastWords(it, leastOfAll) }

// Settled returns the options with their defaults filled in.
func (o Options) Settled() Options {
	if o.Shingle.K == 0 {
		o.Shingle = shingle.Spec{Words: true, K: DefaultRun}
	}
	if o.Threshold == 0 && !o.AnyRun {
		o.Threshold = DefaultThreshold
	}
	return o
}

// Way says how an item is searched for.
type Way uint8

// The ways.
const (
	ByRuns  Way = iota // by its coverage
	Whole              // as one run, since it has too few own words
	AsField            // as one or more whole fields, since it is too short
	Never              // it has no words
	Alike              // never either, since its words are those of many different items
)

// choose returns how to search for an item, and how many of its own words a text must then cover.
func (o Options) choose(it *item) (Way, int) {
	own := int(it.own)
	leastOwn, leastCovered := o.leastWords(it, leastOfAll), min(own, o.leastWords(it, leastOfPart))
	if o.AnyRun {
		leastOwn, leastCovered = 1, 1
	}
	switch {
	case it.words == 0:
		return Never, 0
	case it.isAlike:
		return Alike, 0
	case o.isShort(it):
		return AsField, 0
	case own < leastOwn:
		return Whole, 0
	}
	const roundingError = 1e-9 // 0.1 × 30 is a little more than 3
	return ByRuns, max(leastCovered, int(math.Ceil(o.Settled().Threshold*float64(own)-roundingError)))
}
