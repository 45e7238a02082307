package disk

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/search/join"
)

// repeatFilter removes in memory the candidates that recur band after band, which is
// much quicker than sorting them on disk. What does not fit goes on to its joinResults.
type repeatFilter struct {
	found *joinResults
	// The set has the records in reverse, so that backwards it is ordered by the later one.
	set   *join.PairSet
	last  uint32
	most  int // pairs in the set
	taken []counter
}

type counter struct {
	int
	_ [56]byte // keeps workers off each other's cache line
}

func newRepeatFilter(found *joinResults, records, threads, bytes int) *repeatFilter {
	const pairBytes = 20 // with its share of those that await a compaction
	return &repeatFilter{
		found, join.NewPairSet(records, threads), uint32(records - 1), bytes / pairBytes, make([]counter, threads),
	}
}

// Add implements join.Collector.
func (s *repeatFilter) Add(worker int, a, b uint32) {
	s.taken[worker].int++
	if s.taken[worker].int*len(s.taken) > s.most {
		s.found.Add(worker, a, b)
	} else {
		s.set.Add(worker, s.last-a, s.last-b)
	}
}

// endBand empties the set if it is full.
func (s *repeatFilter) endBand(ctx context.Context) error {
	clear(s.taken)
	if pairs, err := s.set.Compact(ctx); err != nil || pairs <= s.most {
		return err
	}
	return s.empty(ctx, func(entries []spill.Bare) error { return s.found.pairs.sorter.Add(ctx, entries...) })
}

// save appends the pairs of the set to a piece, as a run.
func (s *repeatFilter) save(ctx context.Context, w *work.Writer, at *spill.Extent) error {
	at.Offset = w.Size()
	return s.empty(ctx, func(entries []spill.Bare) error {
		at.Count += len(entries)
		_, err := w.Append(spill.Bytes(entries))
		return err
	})
}

func (s *repeatFilter) empty(ctx context.Context, take func(sorted []spill.Bare) error) error {
	pieces, err := s.set.Pairs(ctx)
	s.set = join.NewPairSet(int(s.last)+1, len(s.taken))
	var entries []spill.Bare
	for i := len(pieces) - 1; i >= 0 && err == nil; i-- {
		slices.Reverse(pieces[i])
		for pairs := range slices.Chunk(pieces[i], 1<<12) {
			entries = entries[:0]
			for _, pair := range pairs {
				later, earlier := pair.Records()
				entries = append(entries, spill.Bare{Key: uint64(s.last - later), Sub: uint64(s.last - earlier)})
			}
			if err = take(entries); err != nil {
				break
			}
		}
	}
	return err
}
