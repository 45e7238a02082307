package engine

import (
	"context"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// Pair is two texts that match, by index: A, the earlier, and B, with their Similarity.
// If Against is set, A is an index into Options.Against.
type Pair = pipeline.Pair

// PairsResult is the result of [Pairs].
type PairsResult struct {
	// Pairs is ordered by A, then B, with those of Options.Against first.
	// A copy appears once, with the first occurrence of its text; all other
	// pairs are between first occurrences.
	Pairs []Pair
	Stats
}

// pairsResult merges the copies with the confirmed pairs.
func (r *run) pairsResult(ctx context.Context) (*PairsResult, error) {
	type piece struct {
		copies []join.Pair // those ahead of the last edge
		edges  []record.Edge
		start  int
	}
	var pieces []piece
	copies, total := r.Matches.Copies, 0
	for _, edges := range r.Matches.Edges {
		if len(edges) > 0 {
			last := edges[len(edges)-1]
			n, _ := slices.BinarySearch(copies, join.NewPair(last.A, last.B))
			pieces, copies, total = append(pieces, piece{copies[:n], edges, total}), copies[n:], total+n+len(edges)
		}
	}
	pieces = append(pieces, piece{copies, nil, total})

	pairs := memory.Make[Pair](total + len(copies))
	err := parallel.Each(ctx, r.Settings.Threads, len(pieces), func(_, i int) error {
		copies, at := pieces[i].copies, pieces[i].start
		add := func(a, b uint32, similarity float64) {
			pairs[at] = pipeline.NewPair(r.arranged.ref(a), r.arranged.ref(b), similarity)
			at++
		}
		addCopiesBefore := func(limit join.Pair) {
			for ; len(copies) > 0 && copies[0] < limit; copies = copies[1:] {
				a, b := copies[0].Records()
				add(a, b, 1)
			}
		}
		for _, e := range pieces[i].edges {
			addCopiesBefore(join.NewPair(e.A, e.B))
			add(e.A, e.B, e.Similarity)
		}
		addCopiesBefore(math.MaxUint64)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &PairsResult{pairs, r.finish()}, nil
}

// Finding is a text that is dropped or held, and why.
//
//	Record     int     // the index of the text
//	Match      int     // the index of a text that stays
//	Against    bool    // Match is an index into Options.Against
//	Verdict    Verdict // of this very pair: nothing is dropped through a chain
//	Dropped    bool    // or else held: kept, but in need of a person's look
//	Decided    bool    // dropped by a decision, whatever the verdict
//	Similarity float64
type Finding = pipeline.Finding

// Overruled is a decision that clashed with others, or with the pool. Such a clash is
// always resolved by keeping a text. It has the Decision's index and a Reason.
type Overruled = walk.Overruled

// Bystander is a text that matches another, but that no Finding names. It has an Index,
// which is into the pool if Against is set, and a [DedupResult.Position].
type Bystander = pipeline.Bystander

// DedupResult is the result of [Dedup].
type DedupResult struct {
	// Findings is ordered by Record, and names each text at most once.
	Findings []Finding
	// Dropped and Held count the Findings of each kind.
	Dropped, Held int
	Overruled     []Overruled
	// Bystanders is ordered by Position. With the texts that the Findings name, they are all
	// that further decisions on those can affect, so a run on just these tells what would change.
	Bystanders []Bystander
	Stats

	found   *record.Subset // indexes Findings
	dropped record.Bitset
	// These are for Reason.
	arranged *arrangement
	judges   *sync.Pool
}

// dedupResult puts the findings in the caller's numbering and order.
func (r *run) dedupResult(ctx context.Context, outcome *walk.Outcome) (*DedupResult, error) {
	found, dropped := record.NewBitset(r.stats.Records), record.NewBitset(r.stats.Records)
	err := outcome.Each(ctx, func(position uint32, l walk.Link) {
		i := uint32(r.arranged.ref(position))
		found.Add(i)
		if l.Drops {
			dropped.Add(i)
		}
	})
	if err != nil {
		return nil, err
	}
	reading, policy := r.Sets.Of(nil, 0, 0), r.Policy().Policy // without the run's memory
	result := &DedupResult{
		Dropped:   dropped.Count(),
		Overruled: outcome.Overruled,
		found:     found.Subset(),
		dropped:   dropped,
		arranged:  r.arranged,
		judges:    &sync.Pool{New: func() any { return judge.New(reading, policy) }},
	}
	result.Findings = memory.Make[Finding](len(result.found.Records))
	err = outcome.Each(ctx, func(position uint32, l walk.Link) {
		own := r.arranged.ref(position)
		result.Findings[result.found.Slot(uint32(own))] = pipeline.NewFinding(own, r.arranged.ref(l.Leader), l)
	})
	if err != nil {
		return nil, err
	}
	result.Held = len(result.Findings) - result.Dropped
	err = outcome.Relations().EachBystander(make(walk.FlagsInMemory, r.Sets.Len()), func(position int) {
		ref := r.arranged.ref(uint32(position))
		result.Bystanders = append(result.Bystanders, pipeline.NewBystander(ref, r.arranged.position(ref)))
	})
	result.Stats = r.finish()
	return result, err
}

// Position returns the place of text i, of the pool or not, in the order in which texts
// win: those of the pool first, and then the others by priority.
func (r *DedupResult) Position(i int, against bool) int {
	return r.arranged.position(record.RefTo(i, against))
}

// Keeps reports whether text i stays. Held texts do. It is false if there is no text i.
func (r *DedupResult) Keeps(i int) bool { return 0 <= i && i < r.Records && !r.dropped.Has(uint32(i)) }

// Finding returns what was found of text i, if it is dropped or held.
func (r *DedupResult) Finding(i int) (f Finding, found bool) {
	if i < 0 || i >= r.Records || !r.found.Has(uint32(i)) {
		return f, false
	}
	return r.Findings[r.found.Slot(uint32(i))], true
}

// Reason says in plain English why a finding got its verdict. For a Conflict it
// names the columns that differ. The texts must not have changed since the run.
func (r *DedupResult) Reason(f Finding) string {
	keeper := r.arranged.record(record.RefTo(f.Match, f.Against))
	own := r.arranged.record(record.Ref(f.Record))
	j := r.judges.Get().(*judge.Judge)
	defer r.judges.Put(j)
	pair := j.Explain(f.Verdict, f.Similarity, keeper, own)
	return pair.Reason()
}

// Kept yields the indexes of the texts that stay, in order.
func (r *DedupResult) Kept() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range r.Records {
			if r.Keeps(i) && !yield(i) {
				return
			}
		}
	}
}

// Stats describe a run.
//
//	Settings Settings
//	Records  int
//	Against  int // texts in Options.Against
//	Empty    int // texts with nothing to compare
//	TooLong  int // texts past Settings.LongestText
//	Copies   int // texts equal to an earlier one but for spelling
//	Funnel   Funnel
//	Audit    *Audit // nil unless Options.Audit is set
//	Stages   []Stage
type Stats = pipeline.Stats

// Funnel counts the pairs of distinct texts left after each step: AllPairs, those Compared
// by their sketches, the Candidates that were compared exactly, and those Confirmed.
// [Dedup] does not list the pairs within a large family of look-alikes, nor count them.
type Funnel = pipeline.Funnel

// Stage has the Name of one part of a run, and the wall-clock Time spent in it.
type Stage = pipeline.Stage
