package pipeline

import (
	"context"

	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/search/reference"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/walk"
)

// Plan is what all parts of a job go by: the settings, and what a sample has shown.
type Plan struct {
	Settings Settings
	ListAll  bool // every pair is listed, even within a family

	Wide       bool // records get wide sketches too
	OfFamilies bool // look-alikes are a large part of the texts
	Long       bool // most sets are too large for a batch
	ChanceHits bool // see minhash.Plan
}

// Threshold is the least similarity of a match.
func (p *Plan) Threshold() shingle.Threshold { return shingle.Threshold(p.Settings.Threshold) }

// Policy says which verdict a match gets, and which are dropped.
func (p *Plan) Policy() walk.Policy {
	return walk.Policy{
		Policy: judge.Policy{Threshold: p.Threshold(), Conflicts: p.Settings.Conflicts},
		Drop:   p.Settings.Drop,

		OnlyAgainst: p.Settings.OnlyAgainst,
	}
}

// NewHasher returns nil for a method that needs no band keys.
func (p *Plan) NewHasher() *minhash.Hasher {
	s := &p.Settings
	if s.Method != MinHash {
		return nil
	}
	return minhash.NewHasher(s.banding(), s.LongestText, s.Seed, s.Kernel)
}

// Fit completes the plan from a sample of the texts. Unless the settings have a
// banding, it takes the cheapest one that reaches their recall.
func (p *Plan) Fit(ctx context.Context, source *record.Source) error {
	s := &p.Settings
	if s.Method == Reference {
		p.AssumeBanding()
		return nil
	}
	planner, err := minhash.NewPlanner(ctx, source, p.Threshold(), s.Kernel)
	if err != nil {
		return err
	}
	p.Wide, p.Long = planner.Wide, planner.Long
	if s.Method == MinHash && s.Bands == 0 {
		cheapest, err := planner.Cheapest(ctx, s.Recall)
		if err != nil {
			return err
		}
		s.Bands, s.Rows = cheapest.Bands, cheapest.Rows
		if s.Bands == 0 {
			s.Method = Exact
		}
		p.OfFamilies, p.ChanceHits = cheapest.Crowd > 0.25, cheapest.ChanceHits
		p.Wide = p.Wide || p.OfFamilies // families abound in near misses
	}
	p.AssumeBanding()
	return nil
}

// AssumeBanding stands in for Fit where no texts are sampled: as many rows as
// reach the recall within the textbook's signature. It then puts the recall
// that the banding gives in place of the one asked for.
func (p *Plan) AssumeBanding() {
	s := &p.Settings
	for rows := 16; s.Method != Exact && s.Bands == 0; rows-- {
		banding, _ := minhash.Reaching(rows, s.Threshold, s.Recall)
		if banding.Bands*rows > reference.Permutations && rows > 1 {
			continue
		}
		s.Bands, s.Rows = banding.Bands, rows
		if s.Method == Reference {
			s.Bands = max(banding.Bands, reference.Permutations/rows)
		}
	}
	s.Recall = s.Chance(s.Threshold)
}

// RaritySample returns which of so many records tell how rare each word is. They take a few milliseconds.
func (p *Plan) RaritySample(records int) []int {
	const questions, longerTexts = 1 << 14, 1 << 9
	if p.Settings.Preset == Question {
		return record.Sample(records, questions, 0)
	}
	return record.Sample(records, longerTexts, 0)
}

// Limits says when a bucket is given up for the crowd. Real texts often have
// hundreds of partners without being a family, and are quicker to list.
func (p *Plan) Limits() join.Limits {
	const many = 16 * join.MostPartners
	limits := join.Limits{Members: join.MostMembers, Partners: many, Family: join.MostPartners}
	switch {
	case p.ListAll:
		limits.Family = many
	case p.OfFamilies:
		limits.Partners = join.MostPartners
	}
	if p.ChanceHits {
		limits.Members = join.MostByChance
	}
	return limits
}

// ExactLimits is Limits for the exact search, after which no other comes.
func (p *Plan) ExactLimits() join.Limits {
	limits := p.Limits()
	limits.Members = join.Unlimited
	if p.ListAll {
		limits.Partners, limits.Family = join.Unlimited, join.Unlimited
	}
	return limits
}
