package pipeline

import (
	"context"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
)

// Config is what all parts of a job have in common.
type Config struct {
	Threshold  shingle.Threshold
	Kernel     asm.Kernel
	ListAll    bool // even the pairs within a family
	Wide       bool // records get wide sketches too
	OfFamilies bool // look-alikes are a large part of the texts
	Long       bool // most sets are too large for a batch
	Flukes     bool // see minhash.Plan
}

// Plan fits the Config to a sample of the texts. Unless recall is zero, it also
// returns the cheapest banding that reaches it.
func (c *Config) Plan(ctx context.Context, source *record.Source, recall float64) (minhash.Banding, error) {
	planner, err := minhash.NewPlanner(ctx, source, c.Threshold, c.Kernel)
	if c.Wide, c.Long = planner.Wide, planner.Long; err != nil || recall == 0 {
		return minhash.Banding{}, err
	}
	plan, err := planner.Cheapest(ctx, recall)
	c.OfFamilies, c.Flukes = plan.Crowd > 0.25, plan.Flukes
	c.Wide = c.Wide || c.OfFamilies // families abound in near misses
	return plan.Banding, err
}

// Limits says when a bucket is given up for the crowd. Real texts often have
// hundreds of partners without being a family, and are quicker to list.
func (c Config) Limits() join.Limits {
	const many = 16 * join.MostPartners
	limits := join.Limits{Members: join.MostMembers, Partners: many, Family: join.MostPartners}
	switch {
	case c.ListAll:
		limits.Family = many
	case c.OfFamilies:
		limits.Partners = join.MostPartners
	}
	if c.Flukes {
		limits.Members = join.MostInFluke
	}
	return limits
}

// ExactLimits is Limits for the exact search, after which no other comes.
func (c Config) ExactLimits() join.Limits {
	limits := c.Limits()
	if limits.Members = join.Unlimited; c.ListAll {
		limits.Partners, limits.Family = join.Unlimited, join.Unlimited
	}
	return limits
}
