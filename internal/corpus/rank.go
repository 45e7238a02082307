package corpus

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/option"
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
	return untilCanceled(ctx, func() ([]float64, error) { return placesInOrder(coarse, fine), nil })
}

// EachRank visits the values of the column Options.Rank in the order of the
// records. They compare by coarse, which is NaN for none, and then by fine.
func (s *Stored) EachRank(ctx context.Context, do func(record int, coarse float64, fine int64) error) error {
	return s.eachRank(ctx, 1, do)
}

func (c *Corpus) eachRank(ctx context.Context, threads int, do func(record int, coarse float64, fine int64) error) error {
	// The first value says what the column holds.
	var (
		first      int
		firstValue string
		want       scale
		readers    = make([]measureReader, threads)
		errFound   = errors.New("found")
	)
	err := eachBatch(ctx, 1, c.files, func(_ int, b *batch) error {
		for i := range b.Records {
			_, want = readers[0].read(b.rank(i))
			if want != noValue {
				first, firstValue = b.first+i, excerpt(b.rank(i))
				return errFound
			}
		}
		return nil
	}, rankSection)
	if err != nil && !errors.Is(err, errFound) {
		return err
	}

	return eachBatch(ctx, threads, c.files, func(worker int, b *batch) error {
		for i := range b.Records {
			record, value := b.first+i, b.rank(i)
			m, found := readers[worker].read(value)
			switch {
			case found == unordered:
				return fmt.Errorf("%s: %s cannot order %s; write a number such as 1234.5 (at most %d digits) "+
					"or a date such as 2024-01-05 13:30, or leave it empty%s",
					c.place(record), option.Keep, quote(excerpt(value)), maxDigits, c.headerHint(b.file, record))
			case found != noValue && found != want:
				return fmt.Errorf("%s: %s cannot order %s, %s, against %s at %s, %s; write all values of the column alike",
					c.place(record), option.Keep, quote(excerpt(value)), found, quote(firstValue), c.place(first), want)
			}
			if err := do(record, m.coarse, m.fine); err != nil {
				return err
			}
		}
		return nil
	}, rankSection)
}

// headerHint is for a value that makes no sense, and may be a column's name.
func (c *Corpus) headerHint(f *file, record int) string {
	if record == f.first && f.Headerless {
		return fmt.Sprintf("; if this row is a header, add %s yes", c.opts.flag(option.Header))
	}
	return ""
}
