package engine

import (
	"iter"
	"time"

	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/verdict"
)

// Verdict is the kind of a match. It prints as its name in lower case.
type Verdict = verdict.Verdict

// The verdicts.
const (
	// Same means equal text after normalisation.
	Same = verdict.Same
	// Similar means a Jaccard similarity at or above the threshold.
	Similar = verdict.Similar
	// Conflict means similar, but the numbers or the negations differ, or the
	// same characters stand in another order. It is never dropped.
	Conflict = verdict.Conflict
	// NoMatch is the zero Verdict.
	NoMatch = verdict.None
)

// Pair is two texts that match, by index. A is the earlier.
type Pair struct {
	A, B       int
	Similarity float64
}

// PairsResult is the result of [Pairs].
type PairsResult struct {
	// Pairs is ordered by A, then B. A copy appears once, with the first
	// occurrence of its text; all other pairs are between first occurrences.
	Pairs []Pair
	Stats
}

// Finding is a text that is dropped or held, and why.
type Finding struct {
	Record     int     // the index of the text
	Match      int     // the index of an earlier text that stays
	Verdict    Verdict // of this very pair: nothing is dropped through a chain
	Dropped    bool    // or else held: kept, but in need of a person's look
	Similarity float64
}

// DedupResult is the result of [Dedup].
type DedupResult struct {
	// Findings is ordered by Record, and names each text at most once.
	Findings []Finding
	// Dropped and Held count the Findings of each kind.
	Dropped, Held int
	Stats

	dropped record.Marks
}

func newDedupResult(findings []group.Finding, records int) *DedupResult {
	r := &DedupResult{Findings: make([]Finding, len(findings)), dropped: record.NewMarks(records)}
	for i, f := range findings {
		r.Findings[i] = Finding(f)
		if f.Dropped {
			r.dropped.Add(uint32(f.Record))
			r.Dropped++
		}
	}
	r.Held = len(findings) - r.Dropped
	return r
}

// Keeps reports whether text i stays. Held texts do.
func (r *DedupResult) Keeps(i int) bool { return !r.dropped.Has(uint32(i)) }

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
	Empty    int // texts with nothing to compare
	TooLong  int // texts past Settings.LongestText
	Copies   int // texts equal to an earlier one after normalisation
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
