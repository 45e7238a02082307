package engine

import (
	"context"
	"errors"

	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/record"
)

// Dedup decides which texts are dropped, and which are held for a person. By
// default it drops only those that equal an earlier one but for spelling.
// If the texts are a [Table], their content must agree too.
func Dedup(ctx context.Context, texts Texts, opts Options) (*DedupResult, error) {
	r, err := newRun(texts, opts)
	if err != nil {
		return nil, err
	}
	r.sets.Columns = content.NewColumns(columnsOf(texts), columnsOf(opts.Against))
	if err := r.findMatches(ctx); err != nil {
		return nil, err
	}
	r.begin("judge", 0.9)
	policy := group.Policy{Policy: r.policy(), Drop: r.Settings.Drop}
	outcome, err := group.Decide(ctx, r.sets, r.stages.Matches, policy)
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
	r.stages.ListAll = true
	if err := r.findMatches(ctx); err != nil {
		return nil, err
	}
	return r.pairsResult(ctx)
}

// findMatches lists the stages.
func (r *run) findMatches(ctx context.Context) (err error) {
	if s := r.stages; r.Settings.Method == Reference {
		err = pipeline.Do(ctx, r.plan, s.Shingle, s.Collapse, s.Reword, r.runReference)
	} else {
		err = pipeline.Do(ctx, r.plan, r.drawAuditSample, s.Shingle, s.Collapse, s.Reword, s.JoinBands, s.JoinCrowd, s.Verify, r.audit)
	}
	if bad, ok := errors.AsType[*record.TextError](err); ok {
		i, inPool := r.arranged.index(uint32(bad.Record))
		return &TextError{i, inPool, bad.Err}
	}
	return err
}
