package pipeline

import (
	"context"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/search/sieve"
	"github.com/neardup/neardup/internal/text/record"
)

// SiftsPool reports whether a search for so many records takes only those of the pool that pass
// a sieve. An audit needs them all, since it looks for what the bands have missed.
func (p *Plan) SiftsPool(pool, others int, isAudited bool) bool {
	return p.Settings.Method == MinHash && !isAudited && sieve.Suits(pool, others, p.Settings.Bands)
}

// NewSieve takes the records that are not in the pool, in any order.
func (p *Plan) NewSieve(
	ctx context.Context, others *record.Source, decisions []decision.Decision,
) (*sieve.Sieve, error) {
	search := sieve.Search{Hasher: p.NewHasher(), Threshold: p.Threshold(), WithVariants: !p.ListAll}
	return sieve.New(ctx, search, others, decision.Texts(decisions))
}
