package record

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Sets knows the sketch of every record, and keeps the whole shingle sets of
// those that are compared exactly.
type Sets struct {
	*Source
	Sketches []shingle.Sketch
	Wide     []shingle.WideSketch // nil where the narrow ones do well enough
	loads    []load
}

type load struct {
	*Subset
	starts, ends []int // of each set in hashes
	hashes       []uint64
}

// ErrNoRoom is the error of LoadInto for sets that do not fit.
var ErrNoRoom = errors.New("the sets do not fit")

// LoadInto is Load for records that no stage has sketched, so that their sizes are
// not known. It puts their sets in hashes, and fills in Sketches
// and Wide, which must both be there or both be nil.
func (s *Sets) LoadInto(ctx context.Context, hashes []uint64, wanted Bitset) (err error) {
	l := load{Subset: wanted.Subset(), hashes: hashes}
	l.starts, l.ends = memory.Make[int](len(l.Records)), memory.Make[int](len(l.Records))
	s.loads = append(s.loads, l)
	var used atomic.Int64
	err = s.InRanges(ctx, len(l.Records), func(worker, from, to int) error {
		const leastTaken = 256 // of hashes at a time, so that workers seldom meet at the counter
		var at, end int
		for slot := from; slot < to; slot++ {
			i := l.Records[slot]
			_, set, err := s.Reader(worker).Shingles(int(i))
			if err != nil {
				return err
			}
			if at+len(set) > end {
				taken := max(len(set), min(leastTaken, (to-slot)*len(set)))
				end = int(used.Add(int64(taken)))
				if end > len(hashes) {
					return ErrNoRoom
				}
				at = end - taken
			}
			l.starts[slot], l.ends[slot] = at, at+len(set)
			at += copy(hashes[at:], set)
			if s.Sketches != nil {
				s.Sketches[i], s.Wide[i] = shingle.SketchOf(set), shingle.WideSketchOf(set)
			}
		}
		return nil
	})
	return err
}

// Load makes the sets of the marked records available to Set.
func (s *Sets) Load(ctx context.Context, wanted Bitset) error {
	missing := append(Bitset(nil), wanted...)
	for _, earlier := range s.loads {
		for i, word := range earlier.Bitset {
			missing[i] &^= word
		}
	}
	l := load{Subset: missing.Subset()}
	if len(l.Records) == 0 {
		return nil
	}
	l.starts = memory.Make[int](len(l.Records) + 1)
	size := TaskSize(len(l.Records))
	err := parallel.Ranges(ctx, s.Threads(), len(l.Records), size, func(_, from, to int) error {
		for slot := from; slot < to; slot++ {
			l.starts[slot+1] = int(s.Sketches[l.Records[slot]].Size)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for slot := range l.Records {
		l.starts[slot+1] += l.starts[slot]
	}
	l.hashes = memory.Make[uint64](l.starts[len(l.Records)])
	l.ends = l.starts[1:]
	s.loads = append(s.loads, l)

	return parallel.Ranges(ctx, s.Threads(), len(l.Records), size, func(worker, from, to int) error {
		reader := s.Reader(worker)
		for slot := from; slot < to; slot++ {
			if (slot-from)%Stretch == 0 {
				for _, i := range l.Records[slot:min(slot+Stretch, to)] {
					s.Prefetch(i)
				}
			}
			_, set, err := reader.Shingles(int(l.Records[slot]))
			if err != nil {
				return err
			}
			copy(l.hashes[l.starts[slot]:], set)
		}
		return nil
	})
}

// RulesOut reports whether the wide sketches show that two records differ in
// more shingles than allowed.
func (s *Sets) RulesOut(a, b uint32, allowed int) bool {
	return s.Wide != nil && s.Wide[a].Differing(&s.Wide[b]) > allowed
}

// Set returns the shingles of a loaded record.
func (s *Sets) Set(i uint32) []uint64 {
	l := &s.loads[0]
	for next := 1; !l.Has(i); next++ {
		l = &s.loads[next]
	}
	slot := l.Slot(i)
	return l.hashes[l.starts[slot]:l.ends[slot]]
}
