package engine

import (
	"context"
	"math"

	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/memory"
)

// Dedup decides which texts are dropped, and which are held for a person. By
// default it drops only those that equal an earlier one after normalisation.
func Dedup(ctx context.Context, texts Texts, opts Options) (*DedupResult, error) {
	r, err := newRun(texts, opts)
	if err != nil {
		return nil, err
	}
	if err := r.findMatches(ctx); err != nil {
		return nil, err
	}
	r.begin("judge", 0.9)
	policy := group.Policy{Threshold: r.threshold, Drop: r.Settings.Drop, Conflicts: r.Settings.Conflicts}
	findings, err := group.Decide(ctx, r.sets, r.matches, policy)
	if err != nil {
		return nil, err
	}
	result := newDedupResult(findings, r.Records)
	result.Stats = r.finish()
	return result, nil
}

// Pairs lists every pair of texts that reaches the threshold. A family of n
// look-alikes has n²/2 of them, which [Dedup] avoids.
func Pairs(ctx context.Context, texts Texts, opts Options) (*PairsResult, error) {
	r, err := newRun(texts, opts)
	if err != nil {
		return nil, err
	}
	r.listAll = true
	if err := r.findMatches(ctx); err != nil {
		return nil, err
	}
	pairs := r.pairs()
	return &PairsResult{pairs, r.finish()}, nil
}

// findMatches is the pipeline.
func (r *run) findMatches(ctx context.Context) error {
	stages := []func(context.Context) error{
		r.plan,            // choose bands and rows from a sample
		r.drawAuditSample, // if asked to
		r.shingle,         // normalise, cut and sketch each text
		r.collapse,        // set the copies aside
		r.joinBands,       // pair the texts that share a MinHash band
		r.joinPrefixes,    // pair those left over from crowded buckets, exactly
		r.verify,          // keep the pairs whose exact similarity reaches the threshold
		r.audit,           // count how many of the sample's pairs were found
	}
	if r.Settings.Method == Reference {
		stages = []func(context.Context) error{r.plan, r.runReference}
	}
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// pairs merges the copies with the confirmed pairs.
func (r *run) pairs() []Pair {
	pairs, copies := memory.Make[Pair](r.Copies + int(r.Funnel.Confirmed))[:0], r.matches.Copies
	addCopiesBefore := func(limit join.Pair) {
		for ; len(copies) > 0 && copies[0] < limit; copies = copies[1:] {
			a, b := copies[0].Records()
			pairs = append(pairs, Pair{int(a), int(b), 1})
		}
	}
	for _, edges := range r.matches.Edges {
		for _, e := range edges {
			addCopiesBefore(join.NewPair(e.A, e.B))
			pairs = append(pairs, Pair{int(e.A), int(e.B), e.Similarity})
		}
	}
	addCopiesBefore(math.MaxUint64)
	return pairs
}
