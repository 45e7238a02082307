// Package pipeline has the stages that find the matches among records in memory.
// Package engine runs them once on all records, and package staged on one part
// of a larger job after another.
package pipeline

import (
	"context"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
)

// Run is what the stages hand each other.
type Run struct {
	Config
	Sets      *record.Sets
	Hasher    *minhash.Hasher // nil where no band keys are wanted
	Decisions []decision.Decision
	IsPart    bool // of a job whose other parts keep the other threads busy
	// Observe, if set, is shown each record as it is shingled.
	Observe func(worker, i int, text Shingled)
	Begin   func(stage string, done float64)
	Advance func(done float64)

	Counts
	Repeats record.Marks // the records that are copies
	Crowd   record.Marks // records left for the exact search
	Join    *join.Join
	Matches group.Matches

	textKeys    []uint32
	wordingKeys []uint32                   // nil for a list of pairs
	batches     memory.Arena[minhash.Step] // of the shards
	shards      []minhash.Shard
	candidates  *join.PairSet
}

// Shingled is what is known of a record while it is observed.
type Shingled struct {
	Key     uint32 // collapse.Key
	Wording normalize.Text
	Set     *shingle.Set // stale if the sketch has the size zero
	Sketch  *shingle.Sketch
}

// Counts are what the stages tell of their work. Those of a job's parts add up.
type Counts struct {
	Empty, TooLong, Copies          int // the first and last leave out the pool
	DistinctInPool                  int
	Compared, Candidates, Confirmed int64
}

// Add adds the counts of another part.
func (c *Counts) Add(o Counts) {
	*c = Counts{
		c.Empty + o.Empty, c.TooLong + o.TooLong, c.Copies + o.Copies, c.DistinctInPool + o.DistinctInPool,
		c.Compared + o.Compared, c.Candidates + o.Candidates, c.Confirmed + o.Confirmed,
	}
}

// AllPairs is how many pairs the distinct texts among so many records make.
func (c *Counts) AllPairs(records int) int64 {
	distinct := float64(records - c.Empty - c.Copies)
	if all := distinct * (distinct/2 + float64(c.DistinctInPool)); all >= 1<<62 {
		return 1<<63 - 1
	}
	return int64(distinct)*int64(distinct-1)/2 + int64(distinct)*int64(c.DistinctInPool)
}

// New returns a run that has done nothing yet, and tells nobody of its progress.
func New(c Config, source *record.Source) *Run {
	source.Kernel = c.Kernel
	return &Run{Config: c, Sets: &record.Sets{Source: source}, Begin: func(string, float64) {}, Advance: func(float64) {}}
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
