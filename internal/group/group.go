// Package group decides which records are dropped and which are held.
//
// It walks the records in order and compares each only with the leaders so far:
// the earlier records that were not themselves attached to another. So nothing
// is dropped through a chain, and a family of look-alikes costs one comparison
// a member. The first walk settles what is dropped; the second, among the
// survivors, what is held.
package group

import (
	"context"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/prefix"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/verdict"
)

// Matches is all that is known of which records match.
type Matches struct {
	Copies   []join.Pair     // each with its first occurrence
	Reworded []join.Pair     // each first occurrence with the first that has its wording
	Edges    [][]record.Edge // between first occurrences, ordered by A
	// Crowd, unless nil, holds records whose matches with each other were too
	// many to list. Prefixes has theirs.
	Crowd    record.Marks
	Prefixes *prefix.Prefixes
	Rulings  decision.Rulings
}

// Policy says what to do about matches.
type Policy struct {
	Threshold shingle.Threshold
	Drop      verdict.Verdict // the loosest that is dropped
	Conflicts bool
}

// Finding is a record that is dropped or held, and why.
type Finding struct {
	Record, Match    uint32
	Verdict          verdict.Verdict
	Dropped, Decided bool
	Similarity       float64
}

// Outcome is what Decide has decided.
type Outcome struct {
	Overruled []Overruled // decisions that could not be followed
	walker    *Walker
}

// Decide settles the fate of every record.
func Decide(ctx context.Context, sets *record.Sets, m Matches, p Policy) (*Outcome, error) {
	w, err := NewWalker(ctx, sets, m, p, nil)
	if err != nil {
		return nil, err
	}
	overruled, err := w.Settle(ctx, w.Walk)
	return &Outcome{overruled, w}, err
}

// Settle follows the decisions, and calls walk as often as it takes. walk starts
// from the walker's links and updates them, be it Walk or one over more records.
func (w *Walker) Settle(ctx context.Context, walk func(ctx context.Context, loosest verdict.Verdict) error) ([]Overruled, error) {
	yields, err := w.yields(ctx)
	for again := true; again && err == nil; {
		w.followDecisions(yields)
		if w.Drop < verdict.Same || w.Rulings.CoverDifferences() || len(w.Rulings.Spellings) > 0 {
			err = walk(ctx, w.Drop)
		}
		again = w.withdrawBroken(yields)
	}
	if err == nil {
		err = walk(ctx, verdict.Conflict)
	}
	if err != nil {
		return nil, err
	}
	return w.overruled(yields), nil
}

// Each calls found, on all threads, for every record that is dropped or held.
func (o *Outcome) Each(ctx context.Context, found func(Finding)) error {
	w := o.walker
	do := func(i uint32, l Link) { found(Finding{i, l.Leader, l.Verdict, l.Drops, l.Decided, l.Similarity}) }
	n := len(w.links) + len(w.Copies)
	return parallel.Ranges(ctx, w.sets.Threads(), n, record.TaskSize(n), func(_, from, to int) error {
		for k := from; k < to; k++ {
			if k < len(w.links) {
				if w.links[k].Exists() {
					do(w.matched.Records[k], w.links[k])
				}
				continue
			}
			// A copy of a dropped record must name what stays in its place.
			if first, repeat := w.Copies[k-len(w.links)].Records(); w.matched.Has(first) && w.LinkOf(first).Drops {
				do(repeat, *w.LinkOf(first))
			} else {
				do(repeat, CopyOf(first))
			}
		}
		return nil
	})
}
