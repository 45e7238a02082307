package corpus

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/rank"
	"github.com/neardup/neardup/internal/corpus/show"
)

// mostWeight keeps any sum of a million such exact.
const mostWeight = 1e12

// Weights say how often each record counts, to one goroutine. nil counts each once.
type Weights struct{ *spill.Array[int64] }

// Of returns the weight of a record, which is not to be trusted once Close fails.
func (w *Weights) Of(record int) int64 {
	if w == nil {
		return 1
	}
	return w.Get(record)
}

// Close frees the room, and returns the first error of the disk.
func (w *Weights) Close() error {
	if w == nil {
		return nil
	}
	w.Clear()
	return w.Err()
}

// HasWeights reports whether any file has the column Options.Weight. c may be nil.
func (c *Corpus) HasWeights() bool {
	return c != nil && slices.ContainsFunc(c.files, func(f *batch.File) bool { return f.HasWeights })
}

// Weights reads that column. A record without a value there counts once.
func (c *Corpus) Weights(ctx context.Context, room spill.Room) (*Weights, error) {
	if !c.HasWeights() {
		return nil, nil
	}
	var reader rank.Reader
	weights := &Weights{spill.NewArray[int64](room)}
	err := batch.Each(ctx, 1, c.files, func(_ int, b *batch.Batch) error {
		for i := range b.Records {
			value, scale := reader.Read(b.Weight(i))
			if scale == rank.NoValue {
				value.Coarse = 1
			} else if n := value.Coarse; scale != rank.Number || n < 0 || n > mostWeight || n != math.Trunc(n) {
				return fmt.Errorf("%s: %s cannot count %s; "+
					"write a whole number from 0 to 10^12, or leave it empty for 1",
					c.place(b.First+i), option.Weight, show.Quote(show.Excerpt(b.Weight(i))))
			}
			weights.Set(b.First+i, int64(value.Coarse))
		}
		return nil
	}, batch.WeightSection)
	if err != nil {
		_ = weights.Close() // the first error says more
		return nil, err
	}
	return weights, nil
}
