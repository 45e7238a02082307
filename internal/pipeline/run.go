// Package pipeline has what a run is asked to do, its plan, its findings, and the
// stages that find the matches among records in memory. Package engine runs those
// once on all records, and package disk on one part of a larger job after another.
package pipeline

import (
	"context"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/walk"
)

// Run is what the stages hand each other.
type Run struct {
	Plan
	Sets      *record.Sets
	Hasher    *minhash.Hasher // nil where no band keys are wanted
	Decisions []decision.Decision
	IsPart    bool // of a job whose other parts keep the other threads busy
	// Observe, if set, is shown each record as it is shingled.
	Observe func(worker, i int, text Shingled)
	Begin   func(stage string, done float64)
	Advance func(done float64)

	Counts
	Repeats record.Bitset // the records that are copies
	Crowd   record.Bitset // records left for the exact search
	Join    *join.Join
	Matches walk.Matches

	textKeys    []uint32
	variantKeys []uint32                   // nil for a list of pairs
	batches     memory.Arena[minhash.Step] // of the shards
	shards      []minhash.Shard
	candidates  *join.PairSet
}

// Shingled is what is known of a record while it is observed.
type Shingled struct {
	Key        uint32       // collapse.Key
	Hash       uint64       // collapse.Hash
	VariantKey uint64       // zero where every pair is listed
	Set        *shingle.Set // stale if the sketch has the size zero
	Sketch     *shingle.Sketch
}

// New returns a run that has done nothing yet, and tells nobody of its progress.
func New(p Plan, source *record.Source) *Run {
	return &Run{Plan: p, Sets: &record.Sets{Source: source}, Begin: func(string, float64) {}, Advance: func(float64) {}}
}

// Search finds the matches. It is the pipeline, from top to bottom.
func (r *Run) Search(ctx context.Context) error {
	return Do(ctx,
		r.Shingle,   // fold each text, cut it into shingles, and hash those
		r.Collapse,  // set the copies aside
		r.Reword,    // group the texts that the wording rules make equal, or variants
		r.JoinBands, // pair the texts that share a MinHash band
		r.JoinCrowd, // search the buckets that were too full, exactly
		r.Verify,    // keep the pairs that reach the threshold
	)
}

// Do runs stages in order, until one fails.
func Do(ctx context.Context, stages ...func(context.Context) error) error {
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}
