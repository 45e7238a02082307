package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/search/reference"
	"github.com/neardup/neardup/internal/text/record"
)

// runReference stands in for the joins and the verification.
func (r *run) runReference(ctx context.Context) error {
	r.begin("shingle", 0)
	sets := make([]reference.Set, r.Sets.Len())
	for i := range sets {
		text, err := r.Sets.Reader(0).Fold(i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !r.Repeats.Has(uint32(i)) && !r.Sets.TooLong(text) {
			sets[i] = reference.SetOf(reference.Shingles(text, r.Sets.Shingle))
		}
	}

	r.begin("keys", 0.1)
	signatures, err := reference.Signatures(ctx, sets, r.Settings.Bands*r.Settings.Rows, r.Settings.Seed)
	if err != nil {
		return err
	}
	r.begin("join", 0.3)
	candidates, err := reference.Candidates(ctx, signatures, r.Settings.Bands, r.Settings.Rows)
	if err != nil {
		return err
	}
	candidates = slices.DeleteFunc(candidates, func(p reference.Pair) bool { return p.B < r.Sets.Pool })
	r.begin("verify", 0.7)
	pairs, err := reference.Confirm(ctx, sets, candidates, r.Settings.Threshold)

	edges := make([]record.Edge, len(pairs))
	for i, p := range pairs {
		edges[i] = record.Edge{A: uint32(p.A), B: uint32(p.B), Similarity: p.Similarity}
	}
	r.Matches.Edges = [][]record.Edge{edges}
	r.Candidates, r.Confirmed = int64(len(candidates)), int64(len(pairs))
	return err
}
