// Package contamination writes down what a search for test items finds in a record, so that it can
// take the place of the record's text. The training data is then read once, and none of it is kept.
package contamination

import (
	"context"
	"encoding/binary"
	"math"
	"strings"

	"github.com/neardup/neardup/engine"
)

// NewTestSet is engine.NewTestSet for benchmarks in a form that can be stored.
func NewTestSet(ctx context.Context, benchmarks []engine.Slice, opts engine.ContainOptions) (*engine.TestSet, error) {
	texts := make([]engine.Texts, len(benchmarks))
	for b, benchmark := range benchmarks {
		texts[b] = benchmark
	}
	return engine.NewTestSet(ctx, texts, opts)
}

// A Finding is what a record contains.
type Finding struct {
	Items    []Item  // the best covered first
	Coverage float64 // of that one
	Passage  string  // likewise
}

// An Item is a test item, by its numbers from 0.
type Item struct{ Benchmark, Number int }

// longestPassage is in bytes, and is more than a report shows.
const longestPassage = 8 << 10

// Reducer returns a function that appends the finding of a text, or nothing if the text is clean.
func Reducer(tests *engine.TestSet) func(dst []byte, text string) []byte {
	return func(dst []byte, text string) []byte {
		hits := tests.Search(text)
		if len(hits) == 0 {
			return dst
		}
		dst = binary.AppendUvarint(dst, math.Float64bits(hits[0].Coverage))
		dst = binary.AppendUvarint(dst, uint64(len(hits)))
		for _, hit := range hits {
			dst = binary.AppendUvarint(dst, uint64(hit.Benchmark))
			dst = binary.AppendUvarint(dst, uint64(hit.Item))
		}
		passage := hits[0].Passage
		return append(dst, strings.ToValidUTF8(passage[:min(len(passage), longestPassage)], "")...)
	}
}

// Decode reads what a Reducer has appended.
func Decode(data []byte) (f Finding) {
	next := func() uint64 {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return n
	}
	f.Coverage = math.Float64frombits(next())
	f.Items = make([]Item, next())
	for k := range f.Items {
		f.Items[k].Benchmark = int(next())
		f.Items[k].Number = int(next())
	}
	f.Passage = string(data)
	return f
}
