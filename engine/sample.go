package engine

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
)

// population is what is known of all texts before a sample is drawn.
type population struct {
	Texts
	bytes int64
	// draws has a random number for each text. Equal texts get the same, so that
	// a sample favours no text for its copies.
	draws []uint64
}

func survey(ctx context.Context, texts Texts, threads int) (*population, error) {
	var bytes atomic.Int64
	draws := make([]uint64, texts.Len())
	err := parallel.Ranges(ctx, threads, len(draws), record.TaskSize(len(draws)), func(_, from, to int) error {
		length := 0
		for i := from; i < to; i++ {
			draws[i], length = xxhash.Sum64String(texts.Text(i)), length+len(texts.Text(i))
		}
		bytes.Add(int64(length))
		return nil
	})
	return &population{texts, bytes.Load(), draws}, err
}

// sample is a share of the distinct texts.
type sample struct {
	of      *population
	indexes []int
	share   float64
}

func (s *sample) Len() int          { return len(s.indexes) }
func (s *sample) Text(i int) string { return s.of.Text(s.indexes[i]) }

// sample draws about so many texts, each once.
func (c *population) sample(size int) *sample {
	s, seen := &sample{of: c, share: min(float64(size)/float64(len(c.draws)), 1)}, map[uint64]bool{}
	for i, draw := range c.draws {
		if float64(uint32(draw)) < s.share*(1<<32) && !seen[draw] {
			s.indexes, seen[draw] = append(s.indexes, i), true
		}
	}
	return s
}

// run finds the sample's matches, reading texts as the whole run does.
func (s *sample) run(ctx context.Context, whole *run, settings Settings, listAll bool) (*run, error) {
	r := runWith(s, settings, pipeline.Spec{Ignore: whole.spec.Ignore})
	r.ListAll = listAll
	err := r.findMatches(ctx)
	if bad, ok := errors.AsType[*TextError](err); ok {
		bad.Index = s.indexes[bad.Index]
	}
	return r, err
}
