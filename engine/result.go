package engine

import (
	"context"
	"iter"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/record"
)

// Pair is two texts that match, by index. A is the earlier.
type Pair struct {
	A, B       int
	Similarity float64
	Against    bool // A is an index into Options.Against
}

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
	copies, total := r.stages.Matches.Copies, 0
	for _, edges := range r.stages.Matches.Edges {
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
			index, against := r.arranged.index(a)
			other, _ := r.arranged.index(b)
			pairs[at] = Pair{index, other, similarity, against}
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
type Finding struct {
	Record     int     // the index of the text
	Match      int     // the index of a text that stays
	Against    bool    // Match is an index into Options.Against
	Verdict    Verdict // of this very pair: nothing is dropped through a chain
	Dropped    bool    // or else held: kept, but in need of a person's look
	Decided    bool    // dropped by a decision, whatever the verdict
	Similarity float64
}

// Overruled is a decision that clashed with others, or with the pool. Such a
// clash is always resolved by keeping a text.
type Overruled struct {
	Decision int // the index into Options.Decisions
	Reason   string
}

// DedupResult is the result of [Dedup].
type DedupResult struct {
	// Findings is ordered by Record, and names each text at most once.
	Findings []Finding
	// Dropped and Held count the Findings of each kind.
	Dropped, Held int
	Overruled     []Overruled
	Stats

	found   *record.Subset // indexes Findings
	dropped record.Marks
	// These are for Reason.
	texts, against Texts
	judges         *sync.Pool
}

// dedupResult puts the findings in the caller's numbering and order.
func (r *run) dedupResult(ctx context.Context, outcome *group.Outcome) (*DedupResult, error) {
	found, dropped := record.NewMarks(r.Records), record.NewMarks(r.Records)
	err := outcome.Each(ctx, func(f group.Finding) {
		i, _ := r.arranged.index(f.Record)
		if found.Add(uint32(i)); f.Dropped {
			dropped.Add(uint32(i))
		}
	})
	if err != nil {
		return nil, err
	}
	result := &DedupResult{found: found.Subset(), dropped: dropped, Dropped: dropped.Count()}
	result.texts, result.against = r.arranged.texts, r.arranged.against
	reading, policy := r.sets.Of(nil, 0, 0), r.policy() // without the run's memory
	result.judges = &sync.Pool{New: func() any { return judge.New(reading, policy) }}
	result.Findings = memory.Make[Finding](len(result.found.Records))
	err = outcome.Each(ctx, func(f group.Finding) {
		i, _ := r.arranged.index(f.Record)
		match, against := r.arranged.index(f.Match)
		result.Findings[result.found.Slot(uint32(i))] = Finding{i, match, against, f.Verdict, f.Dropped, f.Decided, f.Similarity}
	})
	if err != nil {
		return nil, err
	}
	for _, o := range outcome.Overruled {
		result.Overruled = append(result.Overruled, Overruled(o))
	}
	result.Held, result.Stats = len(result.Findings)-result.Dropped, r.finish()
	return result, nil
}

// Keeps reports whether text i stays. Held texts do.
func (r *DedupResult) Keeps(i int) bool { return !r.dropped.Has(uint32(i)) }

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
	keepers := r.texts
	if f.Against {
		keepers = r.against
	}
	keeper := record.Record{Text: keepers.Text(f.Match), Content: contentOf(keepers, f.Match), InPool: f.Against}
	own := record.Record{Text: r.texts.Text(f.Record), Content: contentOf(r.texts, f.Record)}
	j := r.judges.Get().(*judge.Judge)
	defer r.judges.Put(j)
	pair := j.Explain(f.Verdict, keeper, own)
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
type Stats struct {
	Settings Settings
	Records  int
	Against  int // texts in Options.Against
	Empty    int // texts with nothing to compare
	TooLong  int // texts past Settings.LongestText
	Copies   int // texts equal to an earlier one but for spelling
	Funnel   Funnel
	Audit    *Audit // nil unless Options.Audit is set
	Stages   []Stage
}

// Funnel counts the pairs of distinct texts left after each step. [Dedup] does
// not list the pairs within a large family of look-alikes, nor count them.
type Funnel struct {
	AllPairs   int64 `json:"all_pairs"`
	Compared   int64 `json:"compared"`   // by their sketches, once for each bucket they share
	Candidates int64 `json:"candidates"` // compared exactly
	Confirmed  int64 `json:"confirmed"`
}

// Stage is the wall-clock time spent in one part of a run.
type Stage struct {
	Name string
	Time time.Duration
}
