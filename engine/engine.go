package engine

import (
	"context"
	"errors"

	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/record"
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
	outcome, err := group.Decide(ctx, r.sets, r.matches, policy)
	if err != nil {
		return nil, err
	}
	return r.dedupResult(ctx, outcome)
}

// Pairs lists every pair of texts that reaches the threshold. It knows no
// verdicts, so the options that only Dedup heeds have no effect. A family of n
// look-alikes has n²/2 pairs, which [Dedup] avoids.
func Pairs(ctx context.Context, texts Texts, opts Options) (*PairsResult, error) {
	opts.Rules, opts.Decisions, opts.Priority = new(Rules), nil, nil
	r, err := newRun(texts, opts)
	if err != nil {
		return nil, err
	}
	r.listAll = true
	if err := r.findMatches(ctx); err != nil {
		return nil, err
	}
	return r.pairsResult(), nil
}

// findMatches is the pipeline.
func (r *run) findMatches(ctx context.Context) error {
	stages := []func(context.Context) error{
		r.plan,            // choose bands and rows from a sample
		r.drawAuditSample, // if asked to
		r.shingle,         // normalise, cut and sketch each text
		r.collapse,        // set the copies aside, and find the records that decisions name
		r.reword,          // group the texts that the wording rules make equal
		r.joinBands,       // pair the texts that share a MinHash band
		r.joinPrefixes,    // pair those left over from crowded buckets, exactly
		r.verify,          // keep the pairs whose exact similarity reaches the threshold
		r.audit,           // count how many of the sample's pairs were found
	}
	if r.Settings.Method == Reference {
		stages = []func(context.Context) error{r.plan, r.shingle, r.collapse, r.reword, r.runReference}
	}
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			if bad, ok := errors.AsType[*record.TextError](err); ok {
				i, inPool := r.arranged.index(uint32(bad.Record))
				return &TextError{i, inPool, bad.Err}
			}
			return err
		}
	}
	return ctx.Err()
}
