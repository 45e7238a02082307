package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
)

// Ranks returns for each record a number that compares with the others as its
// value in the column Options.Rank does, or NaN if it has no value there.
func (c *Corpus) Ranks(ctx context.Context) ([]float64, error) {
	var (
		coarse  = make([]float64, c.Len())
		fine    = make([]int64, c.Len())
		anyFine atomic.Bool
	)
	err := c.eachRank(ctx, c.threadsToRead(), func(record int, value float64, rest int64) error {
		if coarse[record] = value; rest != 0 {
			fine[record] = rest
			anyFine.CompareAndSwap(false, true)
		}
		return nil
	})
	if err != nil || !anyFine.Load() {
		return coarse, err
	}
	return abandonable(ctx, func() ([]float64, error) { return placesInOrder(coarse, fine), nil })
}

// EachRank visits the values of the column Options.Rank in the order of the
// records. They compare by coarse, which is NaN for none, and then by fine.
func (c *Corpus) EachRank(ctx context.Context, do func(record int, coarse float64, fine int64) error) error {
	return c.eachRank(ctx, 1, do)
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
			if _, want = readers[0].read(b.rank(i)); want != noValue {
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
				return fmt.Errorf("%s: --keep cannot order %s; write a number such as 1234.5 (at most %d digits) or a date such as 2024-01-05 13:30, or leave it empty%s",
					c.Place(record), quote(excerpt(value)), coarseDigits+fineDigits, b.file.headerHint(record))
			case found != noValue && found != want:
				return fmt.Errorf("%s: --keep cannot order %s, %s, against %s at %s, %s; write all values of the column alike",
					c.Place(record), quote(excerpt(value)), found, quote(firstValue), c.Place(first), want)
			}
			if err := do(record, m.coarse, m.fine); err != nil {
				return err
			}
		}
		return nil
	}, rankSection)
}

// headerHint is for a value that makes no sense, and may be a column's name.
func (f *file) headerHint(record int) string {
	if record == f.first && f.headerless {
		return "; if this row is a header, add --header yes"
	}
	return ""
}

// placesInOrder replaces each value with the number of distinct lesser ones.
func placesInOrder(coarse []float64, fine []int64) []float64 {
	type entry struct {
		measure
		record int
	}
	entries := make([]entry, 0, len(coarse))
	for i := range coarse {
		if !math.IsNaN(coarse[i]) {
			entries = append(entries, entry{measure{coarse[i], fine[i]}, i})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.coarse != b.coarse {
			return cmp.Compare(a.coarse, b.coarse)
		}
		return cmp.Compare(a.fine, b.fine)
	})
	place := 0.0
	for k, e := range entries {
		if k > 0 && e.measure != entries[k-1].measure {
			place++
		}
		coarse[e.record] = place
	}
	return coarse
}
