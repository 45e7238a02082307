package engine

import (
	"context"
	"errors"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/record"
)

// drawsOf gives each text a random number. Equal texts get the same, so that a
// sample holds all copies of a text or none, and favours no text for its copies.
func drawsOf(ctx context.Context, texts Texts, threads int) ([]uint32, error) {
	draws := make([]uint32, texts.Len())
	return draws, parallel.Ranges(ctx, threads, len(draws), record.TaskSize(len(draws)), func(_, from, to int) error {
		for i := from; i < to; i++ {
			draws[i] = uint32(xxhash.Sum64String(texts.Text(i)))
		}
		return nil
	})
}

// sample is a share of some texts.
type sample struct {
	of      Texts
	indexes []int
	share   float64
}

func (s *sample) Len() int          { return len(s.indexes) }
func (s *sample) Text(i int) string { return s.of.Text(s.indexes[i]) }

func sampleOf(texts Texts, draws []uint32, size int) *sample {
	s := &sample{of: texts, share: min(float64(size)/float64(len(draws)), 1)}
	for i, draw := range draws {
		if float64(draw) < s.share*(1<<32) {
			s.indexes = append(s.indexes, i)
		}
	}
	return s
}

// run finds the sample's matches, reading texts as the whole run does.
func (s *sample) run(ctx context.Context, whole *run, settings Settings, listAll bool) (*run, error) {
	r := runWith(s, settings, Options{Ignore: whole.sets.Normalize.Ignore})
	r.listAll = listAll
	err := r.findMatches(ctx)
	if bad, ok := errors.AsType[*TextError](err); ok {
		bad.Index = s.indexes[bad.Index]
	}
	return r, err
}
