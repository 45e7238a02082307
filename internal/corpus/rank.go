package corpus

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/neardup/neardup/internal/parallel"
)

// Ranks returns for each record a number that compares with the others as its
// value in the column Options.Rank does, or NaN if it has no value there.
func (c *Corpus) Ranks(ctx context.Context) ([]float64, error) {
	// The first value says what the column holds.
	var (
		first   int
		want    scale
		readers = make([]measureReader, c.threads)
	)
	for ; first < c.records; first++ {
		if _, want = readers[0].read(c.rankValue(first)); want != noValue {
			break
		}
	}

	var (
		coarse  = make([]float64, c.records)
		fine    = make([]int64, c.records)
		anyFine atomic.Bool
	)
	err := parallel.Each(ctx, c.threads, len(c.batches), func(worker, k int) error {
		b := c.batches[k]
		for i := b.first; i < b.first+len(b.texts); i++ {
			value := c.rankValue(i)
			m, found := readers[worker].read(value)
			switch {
			case found == unordered:
				return fmt.Errorf("%s: --keep cannot order %s; write a number such as 1234.5 (at most %d digits) or a date such as 2024-01-05 13:30, or leave it empty%s",
					c.Place(i), quote(excerpt(value)), coarseDigits+fineDigits, b.file.headerHint(i))
			case found != noValue && found != want:
				return fmt.Errorf("%s: --keep cannot order %s, %s, against %s at %s, %s; write all values of the column alike",
					c.Place(i), quote(excerpt(value)), found, quote(excerpt(c.rankValue(first))), c.Place(first), want)
			}
			if coarse[i] = m.coarse; m.fine != 0 {
				fine[i] = m.fine
				anyFine.CompareAndSwap(false, true)
			}
		}
		return nil
	})
	if err != nil || !anyFine.Load() {
		return coarse, err
	}
	return abandonable(ctx, func() ([]float64, error) { return placesInOrder(coarse, fine), nil })
}

func (c *Corpus) rankValue(i int) []byte {
	b, i := c.locate(i)
	if b.ranks == nil {
		return nil
	}
	return b.bytes(b.ranks[i])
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
