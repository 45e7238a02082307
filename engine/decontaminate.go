package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/contain"
	"github.com/neardup/neardup/internal/text/normalize"
)

// ContainOptions say when a text contains a test item. The zero value of each field is its default.
type ContainOptions struct {
	// Shingle is the length of a run, by default Words(8). A Chinese character is a word.
	// Giving one also makes it the least that a text must share with an item.
	Shingle Shingle
	// Threshold is the least coverage, above 0 and up to 1. The default is 0.5.
	Threshold float64
	// AnyRun takes the place of Threshold: one shared run is enough.
	AnyRun bool
	// Threads is the most goroutines at work. The default is GOMAXPROCS.
	Threads int
}

func (o ContainOptions) search() contain.Options {
	return contain.Options{Shingle: o.Shingle, Threshold: o.Threshold, AnyRun: o.AnyRun}
}

// Validate returns an [OptionError] for the first option that is wrong.
func (o ContainOptions) Validate() error {
	if o.AnyRun && o.Threshold != 0 {
		return &OptionError{Option: "threshold", Problem: "has no use where any run is enough"}
	}
	return Options{Shingle: o.Shingle, Threshold: o.Threshold, Threads: o.Threads}.Validate()
}

// Settled returns the options with their defaults filled in.
func (o ContainOptions) Settled() ContainOptions {
	search := o.search().Settled()
	o.Shingle, o.Threshold = search.Shingle, search.Threshold
	_, o.Threads = pipeline.Spec{Threads: o.Threads}.Machine()
	return o
}

// FieldSeparator may stand between the fields of a text, such as the turns of a chat,
// and between a question and each of its options.
const FieldSeparator = string(normalize.ColumnSeparator)

// A TestSet has the items of some benchmarks, ready to be searched for within
// texts. It is safe for concurrent use.
type TestSet struct {
	index     *contain.Index
	firsts    []int // the index's number for the first item of each benchmark
	searchers sync.Pool
}

// A Hit is a test item that a text contains.
type Hit struct {
	Benchmark, Item int
	// Coverage is the share of the item's words that lie in runs which the text has
	// too. The words of an instruction that many items share are not counted.
	Coverage float64
	// Passage is the part of the text where most of the item stands.
	Passage string
}

// ItemWay says how a test item is searched for.
type ItemWay = contain.Way

// The ways.
const (
	ItemByRuns  = contain.ByRuns  // by its coverage
	ItemWhole   = contain.Whole   // only without a change, since few of its words are its own
	ItemAsField = contain.AsField // only as a whole text or field, since it is short
	ItemEmpty   = contain.Never   // not at all, since it has no words
	ItemAlike   = contain.Alike   // not at all, since five or more different items have the very same words
)

// NewTestSet indexes the items of each benchmark. What is found of one
// benchmark never depends on the others. It keeps none of the texts.
func NewTestSet(ctx context.Context, benchmarks []Texts, opts ContainOptions) (*TestSet, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	t, items, count := new(TestSet), make([][]string, len(benchmarks)), 0
	for b, benchmark := range benchmarks {
		t.firsts = append(t.firsts, count)
		count += benchmark.Len()
		items[b] = make([]string, benchmark.Len())
		for i := range items[b] {
			items[b][i] = benchmark.Text(i)
			if !utf8.ValidString(items[b][i]) {
				bad := &TextError{Index: i, Against: true, Err: normalize.ErrInvalidUTF8}
				return nil, fmt.Errorf("benchmark %d: %w", b, bad)
			}
		}
	}
	var err error
	t.index, err = contain.NewIndex(ctx, opts.Settled().Threads, items, opts.search())
	if err != nil {
		return nil, err
	}
	t.searchers.New = func() any { return t.index.NewSearcher() }
	return t, nil
}

// Search returns the items that a text contains, the best covered first. The text must be UTF-8.
func (t *TestSet) Search(text string) (hits []Hit) {
	searcher := t.searchers.Get().(*contain.Searcher)
	defer t.searchers.Put(searcher)
	for _, hit := range searcher.Search(text) {
		later, _ := slices.BinarySearch(t.firsts, hit.Item+1)
		hits = append(hits, Hit{later - 1, hit.Item - t.firsts[later-1], hit.Coverage, text[hit.From:hit.To]})
	}
	return hits
}

// Way says how an item is searched for.
func (t *TestSet) Way(benchmark, item int) ItemWay { return t.index.Way(t.firsts[benchmark] + item) }

// Footprint returns about the bytes of memory that the test set takes.
func (t *TestSet) Footprint() int64 { return t.index.Footprint() }

// Contamination is a text that contains test items.
type Contamination struct {
	Record int   // its index
	Hits   []Hit // the best covered first
}

// Decontaminate returns the texts that contain an item of the benchmarks, in their
// order. For texts that do not fit memory, use a [TestSet].
func Decontaminate(ctx context.Context, texts Texts, benchmarks []Texts, opts ContainOptions) ([]Contamination, error) {
	tests, err := NewTestSet(ctx, benchmarks, opts)
	if err != nil {
		return nil, err
	}
	const textsPerTask = 64
	found := make([][]Contamination, texts.Len()/textsPerTask+1)
	err = parallel.Ranges(ctx, opts.Settled().Threads, texts.Len(), textsPerTask, func(_, from, to int) error {
		for i := from; i < to; i++ {
			text := texts.Text(i)
			if !utf8.ValidString(text) {
				return &TextError{Index: i, Err: normalize.ErrInvalidUTF8}
			}
			if hits := tests.Search(text); hits != nil {
				found[from/textsPerTask] = append(found[from/textsPerTask], Contamination{i, hits})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}
