package pipeline

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/walk"
)

// Shortlist is a run on one record and a few of a pool, which an index has picked. It takes
// the stages and the walk of any run, but compares the records directly instead of joining them.
// It is for one goroutine, and can be used again and again.
type Shortlist struct {
	run     Run
	wide    *decision.Wide
	records record.List
	own     shingle.Set
	keys    [2][]uint32
	edges   []record.Edge
}

// NewShortlist takes the wide decisions, which are the same for every run.
func NewShortlist(p Plan, reading *record.Source, wide *decision.Wide) *Shortlist {
	s := &Shortlist{wide: wide, own: shingle.Set{Kernel: reading.Kernel}}
	s.run = *New(p, reading.Of(&s.records, 0, 1))
	s.run.Sets.Reused = map[any]any{}
	return s
}

// Link returns what dedup makes of the last record, with the others as its pool.
// decisions are those on pairs and records.
func (s *Shortlist) Link(ctx context.Context, records record.List, decisions []decision.Decision) (walk.Link, error) {
	r := &s.run
	last := len(records) - 1
	s.records = records
	r.Sets.Pool, r.Sets.Against = last, last
	r.Decisions = decisions
	r.Matches = walk.Matches{}
	err := Do(ctx, s.compare, r.Collapse, r.Reword)
	if err != nil {
		return walk.Link{}, err
	}
	r.Matches.Rulings.Wide = s.wide
	r.Matches.Edges = [][]record.Edge{s.edgesOfOriginals()}
	outcome, err := walk.Decide(ctx, r.Sets, r.Matches, r.Policy())
	if err != nil {
		return walk.Link{}, err
	}
	var link walk.Link
	err = outcome.Each(ctx, func(_ uint32, l walk.Link) { link = l }) // the pool has no links
	return link, err
}

// compare takes the place of Shingle, the joins and Verify.
func (s *Shortlist) compare(ctx context.Context) error {
	r := &s.run
	reader := r.Sets.Reader(0)
	last := len(s.records) - 1
	s.keys[0], s.keys[1] = memory.Resize(s.keys[0], last+1), memory.Resize(s.keys[1], last+1)
	r.textKeys, r.variantKeys = s.keys[0], s.keys[1]
	s.edges = s.edges[:0]
	for i := last; i >= 0 && ctx.Err() == nil; i-- {
		text, set, err := reader.Shingles(i)
		if err != nil {
			return err
		}
		if i == last {
			s.own.Load(set)
		} else if similarity, matches := s.own.Match(set, r.Threshold()); matches {
			s.edges = append(s.edges, record.Edge{A: uint32(i), B: uint32(last), Similarity: similarity})
		}
		r.textKeys[i] = collapse.Key(text)
		r.variantKeys[i] = collapse.KeyOf(reader.VariantKey(i, text))
	}
	slices.Reverse(s.edges)
	return ctx.Err()
}

func (s *Shortlist) edgesOfOriginals() []record.Edge {
	copies := s.run.Repeats
	return slices.DeleteFunc(s.edges, func(e record.Edge) bool { return copies.Has(e.A) || copies.Has(e.B) })
}
