package collapse

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// Sorted is the records that share a normal form with an earlier one, sorted
// into those that say nothing more and those that do. Both lists are in order.
type Sorted struct {
	// Copies pairs each copy with the earliest original that says all that it does.
	Copies []join.Pair
	// Originals pairs each of the others with the first record of its normal form.
	Originals []join.Pair
}

// Apart tells whether a person keeps two records of one normal form apart, given
// the first record with that form. It may be nil.
type Apart func(first, a, b uint32) bool

// Sort takes the pairs that Equal gives for the normal form, and reuses their memory.
func Sort(ctx context.Context, source *record.Source, equal []join.Pair, apart Apart) (Sorted, error) {
	s := sorter{source, judge.ForWorkers(source, judge.Policy{}), apart}
	// Nearly all are copies of the first, which all threads can check at once.
	copies, rest, err := divide(ctx, source, equal, func(worker int, pair join.Pair) (bool, error) {
		first, other := pair.Records()
		return s.isCopy(worker, first, first, other), nil
	})
	if err != nil {
		return Sorted{}, err
	}
	groups, found := byFirst(rest), make([]Sorted, source.Threads())
	err = source.InRanges(ctx, len(groups), func(worker, from, to int) error {
		for _, group := range groups[from:to] {
			s.sortGroup(worker, group, &found[worker])
		}
		return nil
	})
	var all Sorted
	for _, part := range found {
		all.Copies = append(all.Copies, part.Copies...)
		all.Originals = append(all.Originals, part.Originals...)
	}
	slices.Sort(all.Copies)
	slices.Sort(all.Originals)
	all.Copies = merge(copies, all.Copies)
	return all, err
}

type sorter struct {
	source *record.Source
	judges []*judge.Judge
	apart  Apart
}

func (s *sorter) isCopy(worker int, first, original, other uint32) bool {
	if s.apart != nil && s.apart(first, original, other) {
		return false
	}
	return s.judges[worker].IsCopy(s.source.Record(original), s.source.Record(other))
}

// sortGroup goes through the records of one normal form that are no copies of its first.
func (s *sorter) sortGroup(worker int, group []join.Pair, into *Sorted) {
	var originals content.Index
	for _, pair := range group {
		first, i := pair.Records()
		r, original := s.source.Record(i), i
		cellHashes := s.judges[worker].AppendCellHashes(nil, r.Content)
		for earlier := range originals.Covering(cellHashes) {
			if s.isCopy(worker, first, earlier, i) {
				original = earlier
				break
			}
		}
		if original == i {
			originals.Add(i, r.InPool, cellHashes)
			into.Originals = append(into.Originals, pair)
		} else {
			into.Copies = append(into.Copies, join.NewPair(original, i))
		}
	}
}

// byFirst cuts sorted pairs into the runs that share their first record.
func byFirst(pairs []join.Pair) (groups [][]join.Pair) {
	for len(pairs) > 0 {
		n := 1
		for n < len(pairs) && pairs[n]>>32 == pairs[0]>>32 {
			n++
		}
		groups = append(groups, pairs[:n])
		pairs = pairs[n:]
	}
	return groups
}
