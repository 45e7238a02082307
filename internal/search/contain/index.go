package contain

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/parallel"
)

// An Index has the items of some benchmarks, numbered from 0 in their order. It is safe for concurrent use.
type Index struct {
	Options
	window window

	items []item
	// starts has the position of each item's first word, and then an end. Every item
	// gets as many positions as it has bytes, which is known before it is cut.
	starts    []uint32
	itemEvery []int32         // the item of every itemStep-th position
	stock     []atomic.Uint64 // a bit for each position

	runs   *table
	filter *filter
	wholes wholes
}

type item struct {
	hash            uint64 // of its plain words, whatever its symbols
	benchmark       int32
	original        int32 // the first item of the benchmark with its text
	words, unspaced int32
	own, needed     int32 // its own words, and how many of them a text must cover
	way             Way
	isAlike         bool // see tellCopies
	hasShort        bool // some spelling has fewer words than a run
}

// ErrTooMany says that the positions of the items do not fit 32 bits.
var ErrTooMany = errors.New("the test sets have over 4 GiB of text; search for a part of them at a time")

const itemStep = 128

// itemsPerTask is enough work to be worth handing to a thread.
const itemsPerTask = 256

// NewIndex indexes the texts of each benchmark. It keeps none of them.
func NewIndex(ctx context.Context, threads int, benchmarks [][]string, opts Options) (*Index, error) {
	texts := slices.Concat(benchmarks...)
	x := &Index{Options: opts, window: windowOf(opts.Settled().Shingle.K), starts: []uint32{0}}
	x.items = make([]item, 0, len(texts))
	positions := 0
	for number, benchmark := range benchmarks {
		for _, text := range benchmark {
			positions += len(text)
			x.starts = append(x.starts, uint32(positions))
			for len(x.itemEvery)*itemStep < positions {
				x.itemEvery = append(x.itemEvery, int32(len(x.items)))
			}
			x.items = append(x.items, item{benchmark: int32(number)})
		}
	}
	if positions > math.MaxUint32 {
		return nil, ErrTooMany
	}
	x.stock = make([]atomic.Uint64, positions/64+1)
	x.runs, x.filter = newTable(positions), newFilter(positions, x.window.words)
	if err := x.addRuns(ctx, threads, texts); err != nil {
		return nil, err
	}
	x.tellCopies(texts)
	if err := x.sortRuns(ctx, threads); err != nil {
		return nil, err
	}
	for number := range x.items {
		it, start := &x.items[number], x.starts[number]
		it.own = int32(x.ownWords(start, start+uint32(it.words)))
		way, needed := opts.choose(it)
		it.needed, it.way = int32(needed), way
	}
	return x, x.addWholes(ctx, threads, texts)
}

func (x *Index) cutsCharacters() bool { return !x.Settled().Shingle.Words }

func (x *Index) addRuns(ctx context.Context, threads int, texts []string) error {
	spellers, fillers := make([]*speller, threads), make([]*filler, threads)
	err := parallel.Ranges(ctx, threads, len(texts), itemsPerTask, func(worker, from, to int) error {
		if spellers[worker] == nil {
			spellers[worker], fillers[worker] = newSpeller(x.cutsCharacters()), x.runs.newFiller()
		}
		for number := from; number < to; number++ {
			spellings, it := spellers[worker].spell(texts[number]), &x.items[number]
			it.hash, it.words = spellings[0].prefixes.whole(), int32(len(spellings[0].words))
			it.unspaced = int32(spellers[worker].unspaced)
			for k := range spellings {
				x.addSpelling(fillers[worker], &spellings[k], x.starts[number])
				it.hasShort = it.hasShort || len(spellings[k].words) < x.window.words
			}
		}
		return nil
	})
	for _, f := range fillers {
		if f != nil {
			f.finish()
		}
	}
	return err
}

func (x *Index) addSpelling(f *filler, s *spelling, start uint32) {
	x.filter.add(s.prefixes)
	w := x.window
	for at := 0; at+w.words <= len(s.words); at++ {
		if from, to := s.places[at], s.places[at+w.words]; s.isNew(from, to) {
			f.add(run{w.at(s.prefixes, at), start + from.plain, start + to.plain})
		}
	}
}

func (x *Index) sortRuns(ctx context.Context, threads int) error {
	t := x.runs
	scratch := make([][]run, threads)
	return parallel.Each(ctx, threads, len(t.partitions), func(worker, k int) error {
		scratch[worker] = t.sort(&t.partitions[k], scratch[worker], x.withoutStock)
		return nil
	})
}

// withoutStock takes the stock out of some equal runs, and marks its words.
func (x *Index) withoutStock(equal []run) []run {
	kept := equal[:0]
	for len(equal) > 0 {
		count, isStock := x.inOneBenchmark(equal)
		if isStock {
			for _, r := range equal[:count] {
				eachMask(r.from, r.to, x.markStock)
			}
		} else {
			kept = appendMerged(kept, equal[:count])
		}
		equal = equal[count:]
	}
	return kept
}

// appendMerged makes one of equal runs that overlap, which cover the same words. An item
// that repeats a word a million times would otherwise cost that much in each text with the run.
func appendMerged(kept, equal []run) []run {
	for _, r := range equal {
		if last := len(kept) - 1; last >= 0 && r.from < kept[last].to {
			kept[last].to = max(kept[last].to, r.to)
		} else {
			kept = append(kept, r)
		}
	}
	return kept
}

func (x *Index) markStock(word uint32, mask uint64) {
	if x.stock[word].Load()&mask != mask { // most runs overlap, and a read is far cheaper
		x.stock[word].Or(mask)
	}
}

// inOneBenchmark counts the runs that are of the same benchmark as the first.
func (x *Index) inOneBenchmark(equal []run) (count int, isStock bool) {
	itemOf := func(k int) *item { return &x.items[x.itemAt(equal[k].from)] }
	benchmark := itemOf(0).benchmark
	count = len(equal)
	if itemOf(count-1).benchmark != benchmark {
		count = sort.Search(count, func(k int) bool { return itemOf(k).benchmark > benchmark })
	}
	different := make([]int32, 0, StockItems)
	for k := 0; k < count && len(different) < StockItems; k++ {
		if original := itemOf(k).original; !slices.Contains(different, original) {
			different = append(different, original)
		}
	}
	return count, len(different) == StockItems
}

// itemAt returns the item that has a position.
func (x *Index) itemAt(position uint32) int {
	number := int(x.itemEvery[position/itemStep])
	for x.starts[number+1] <= position {
		number++
	}
	return number
}

// ownWords counts the words from one position up to another that are not stock.
func (x *Index) ownWords(from, to uint32) (own int) {
	eachMask(from, to, func(word uint32, mask uint64) { own += bits.OnesCount64(mask &^ x.stock[word].Load()) })
	return own
}

// eachMask visits the bits from one up to another, a word of them at a time.
func eachMask(from, to uint32, visit func(word uint32, mask uint64)) {
	for from < to {
		count := min(to-from, 64-from%64)
		visit(from/64, (1<<count-1)<<(from%64))
		from += count
	}
}

// Len is the number of items.
func (x *Index) Len() int { return len(x.items) }

// Way says how an item is searched for.
func (x *Index) Way(number int) Way { return x.items[number].way }

// Footprint returns about the bytes that the index holds.
func (x *Index) Footprint() int64 {
	const perRun, perItem, perWhole = 21, 40, 80
	return int64(perRun*x.runs.size() + perItem*len(x.items) + perWhole*len(x.wholes.entries) +
		8*len(x.stock) + 8*len(x.filter.words))
}
