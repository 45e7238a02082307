package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/reference"
)

// runReference stands in for every stage from shingle to verify.
func (r *run) runReference(ctx context.Context) error {
	r.begin("shingle", 0)
	sets, firstWith := make([]reference.Set, r.Records), map[string]int{}
	for i := range sets {
		text, err := r.sets.Reader(0).Text(i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if len(text) == 0 {
			r.Empty++
			continue
		}
		if r.sets.TooLong(text) {
			r.TooLong++
		}
		if first, seen := firstWith[text.String()]; seen {
			r.matches.Copies = append(r.matches.Copies, join.NewPair(uint32(first), uint32(i)))
		} else if firstWith[text.String()] = i; !r.sets.TooLong(text) {
			sets[i] = reference.SetOf(reference.Shingles(text, r.sets.Shingle))
		}
	}
	slices.Sort(r.matches.Copies)
	r.Copies = len(r.matches.Copies)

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
	r.begin("verify", 0.7)
	pairs, err := reference.Confirm(ctx, sets, candidates, r.Settings.Threshold)

	edges := make([]record.Edge, len(pairs))
	for i, p := range pairs {
		edges[i] = record.Edge{A: uint32(p.A), B: uint32(p.B), Similarity: p.Similarity}
	}
	r.matches.Edges = [][]record.Edge{edges}
	r.Funnel = Funnel{Candidates: int64(len(candidates)), Confirmed: int64(len(pairs))}
	return err
}
