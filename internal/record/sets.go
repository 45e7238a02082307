package record

import (
	"context"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/shingle"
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
	starts []int
	hashes []uint64
}

// Sketch draws the sketches of the marked records, in place of the stage that draws all.
func (s *Sets) Sketch(ctx context.Context, wanted Marks, wide bool) error {
	if s.Sketches = make([]shingle.Sketch, s.Len()); wide {
		s.Wide = make([]shingle.WideSketch, s.Len())
	}
	records := wanted.Subset().Records
	return parallel.Ranges(ctx, s.Threads(), len(records), TaskSize(len(records)), func(worker, from, to int) error {
		for _, i := range records[from:to] {
			_, set, err := s.Reader(worker).Shingles(int(i))
			if err != nil {
				return err
			}
			if s.Sketches[i] = shingle.SketchOf(set); wide {
				s.Wide[i] = shingle.WideSketchOf(set)
			}
		}
		return nil
	})
}

// Load makes the sets of the marked records available to Set.
func (s *Sets) Load(ctx context.Context, wanted Marks) error {
	missing := append(Marks(nil), wanted...)
	for _, earlier := range s.loads {
		for i, word := range earlier.Marks {
			missing[i] &^= word
		}
	}
	l := load{Subset: missing.Subset()}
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
	l.hashes = memory.Undefined[uint64](l.starts[len(l.Records)])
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
	return l.hashes[l.starts[slot]:l.starts[slot+1]]
}
