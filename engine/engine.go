package engine

import (
	"context"
	"errors"

	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// Dedup decides which texts are dropped, and which are held for a person. By
// default it drops only those that equal an earlier one but for spelling.
// If the texts are a [Table], their content must agree too.
func Dedup(ctx context.Context, texts Texts, opts Options) (*DedupResult, error) {
	r, err := newRun(texts, pipeline.Spec(opts))
	if err != nil {
		return nil, err
	}
	r.Sets.Columns = content.NewColumns(columnsOf(texts), columnsOf(opts.Against))
	r.Sets.Wording.HasOptions = hasOptions(texts)
	if err := r.findMatches(ctx); err != nil {
		return nil, err
	}
	r.begin("judge", 0.9)
	outcome, err := walk.Decide(ctx, r.Sets, r.Matches, r.Policy())
	if err != nil {
		return nil, err
	}
	return r.dedupResult(ctx, outcome)
}

// Pairs lists every pair of texts that reaches the threshold. It knows no
// verdicts, so the options that only Dedup heeds have no effect. A family of n
// look-alikes has n²/2 pairs, which [Dedup] avoids.
func Pairs(ctx context.Context, texts Texts, opts Options) (*PairsResult, error) {
	r, err := newRun(texts, pipeline.Spec(opts).ForPairs())
	if err != nil {
		return nil, err
	}
	r.ListAll = true
	if err := r.findMatches(ctx); err != nil {
		return nil, err
	}
	return r.pairsResult(ctx)
}

func (r *run) findMatches(ctx context.Context) error {
	stages := []func(context.Context) error{r.plan, r.sift, r.drawAuditSample, r.Search, r.audit}
	if r.Settings.Method == Reference {
		stages = []func(context.Context) error{r.plan, r.Shingle, r.Collapse, r.Reword, r.runReference}
	}
	err := pipeline.Do(ctx, stages...)
	if bad, ok := errors.AsType[*record.TextError](err); ok {
		ref := r.arranged.ref(uint32(bad.Record))
		return &TextError{ref.Index(), ref.InPool(), bad.Err}
	}
	return err
}
