package corpus

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/rank"
	"github.com/neardup/neardup/internal/corpus/show"
)

// Ranks returns for each record a number that compares with the others as its
// value in the column Options.Rank does, or NaN if it has no value there.
func (c *Loaded) Ranks(ctx context.Context) ([]float64, error) {
	var (
		coarse  = make([]float64, c.Len())
		fine    = make([]int64, c.Len())
		anyFine atomic.Bool
	)
	err := c.eachRank(ctx, c.threadsToRead(), func(record int, value float64, rest int64) error {
		coarse[record] = value
		if rest != 0 {
			fine[record] = rest
			anyFine.CompareAndSwap(false, true)
		}
		return nil
	})
	if err != nil || !anyFine.Load() {
		return coarse, err
	}
	return untilCanceled(ctx, func() ([]float64, error) { return rank.PlacesInOrder(coarse, fine), nil })
}

// EachRank visits the values of the column Options.Rank in the order of the
// records. They compare by coarse, which is NaN for none, and then by fine.
func (s *Stored) EachRank(ctx context.Context, do func(record int, coarse float64, fine int64) error) error {
	return s.eachRank(ctx, 1, do)
}

func (c *Corpus) eachRank(ctx context.Context, threads int,
	do func(record int, coarse float64, fine int64) error,
) error {
	// The first value says what the column holds.
	var (
		first      int
		firstValue string
		want       rank.Scale
		readers    = make([]rank.Reader, threads)
		errFound   = errors.New("found")
	)
	err := batch.Each(ctx, 1, c.files, func(_ int, b *batch.Batch) error {
		for i := range b.Records {
			_, want = readers[0].Read(b.Rank(i))
			if want != rank.NoValue {
				first, firstValue = b.First+i, show.Excerpt(b.Rank(i))
				return errFound
			}
		}
		return nil
	}, batch.RankSection)
	if err != nil && !errors.Is(err, errFound) {
		return err
	}

	return batch.Each(ctx, threads, c.files, func(worker int, b *batch.Batch) error {
		for i := range b.Records {
			record, value := b.First+i, b.Rank(i)
			m, found := readers[worker].Read(value)
			switch {
			case found == rank.Unordered:
				return fmt.Errorf("%s: %s cannot order %s; write a number such as 1234.5 (at most %d digits) "+
					"or a date such as 2024-01-05 13:30, or leave it empty%s",
					c.place(record), option.Keep, show.Quote(show.Excerpt(value)), rank.MaxDigits,
					c.headerHint(b.File, record))
			case found != rank.NoValue && found != want:
				return fmt.Errorf("%s: %s cannot order %s, %s, against %s at %s, %s; "+
					"write all values of the column alike",
					c.place(record), option.Keep, show.Quote(show.Excerpt(value)), found,
					show.Quote(firstValue), c.place(first), want)
			}
			if err := do(record, m.Coarse, m.Fine); err != nil {
				return err
			}
		}
		return nil
	}, batch.RankSection)
}

// headerHint is for a value that makes no sense, and may be a column's name.
func (c *Corpus) headerHint(f *batch.File, record int) string {
	if record == f.First && f.Headerless {
		return fmt.Sprintf("; if this row is a header, add %s yes", c.opts.Flag(option.Header))
	}
	return ""
}
