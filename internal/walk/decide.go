// Package walk decides which records are dropped and which are held.
//
// It walks the records in order and compares each only with the leaders so far:
// the earlier records that were not themselves attached to another. So nothing
// is dropped through a chain, and a family of look-alikes costs one comparison
// a member. The first walk settles what is dropped; the second, among the
// survivors, what is held.
package walk

import (
	"context"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/search/tile"
	"github.com/neardup/neardup/internal/text/record"
)

// Matches is all that is known of which records match.
type Matches struct {
	Copies      []join.Pair     // each with its original
	PoolCopies  []join.Pair     // the same within the pool, which stay all the same
	SameWording []join.Pair     // each original with the first that has its wording
	SameVariant []join.Pair     // the same for variants, whose groups take in those of a wording
	Edges       [][]record.Edge // between originals, ordered by A
	// Crowd, unless nil, holds records whose matches with each other were too
	// many to list. Either Prefixes or Rows has theirs.
	Crowd    record.Bitset
	Prefixes *prefix.Prefixes
	Rows     *tile.Rows
	Rulings  decision.Rulings
}

// Policy says what to do about matches.
type Policy struct {
	judge.Policy
	Drop verdict.Verdict // the loosest that is dropped
	// OnlyAgainst lets only the records of --against lead.
	OnlyAgainst bool
}

// Outcome is what Decide has decided.
type Outcome struct {
	Overruled []Overruled // decisions that could not be followed
	walker    *Walker
	ofCopies  []Link // as Matches.Copies lists them
}

// Decide settles what becomes of every record.
func Decide(ctx context.Context, sets *record.Sets, m Matches, p Policy) (*Outcome, error) {
	w, err := NewWalker(ctx, sets, m, p, nil)
	if err != nil {
		return nil, err
	}
	overruled, err := w.Settle(ctx, w.Walk)
	if err != nil {
		return nil, err
	}
	ofCopies := memory.Make[Link](len(m.Copies))
	err = sets.InRanges(ctx, len(ofCopies), func(worker, from, to int) error {
		for k := from; k < to; k++ {
			original, repeat := m.Copies[k].Records()
			var ofOriginal Link
			if w.matched.Has(original) {
				ofOriginal = *w.LinkOf(original)
			}
			switch {
			case !p.SharesLink(ofOriginal, int(original) < sets.Against):
				ofCopies[k] = CopyOf(original)
			case ofOriginal.Exists():
				ofCopies[k] = p.InPlaceOfOriginal(w.judges[worker], sets.Source, repeat, original, ofOriginal)
			}
		}
		return nil
	})
	return &Outcome{overruled, w, ofCopies}, err
}

// SharesLink reports whether a copy takes over the link of its original, even if that has
// none, instead of being dropped for the original.
func (p Policy) SharesLink(ofOriginal Link, originalIsAgainst bool) bool {
	return ofOriginal.Drops || p.OnlyAgainst && !originalIsAgainst
}

// InPlaceOfOriginal returns the link of a copy that takes over the given link of its
// original. The copy must name what stays, and that very pair must allow a
// drop: a capital that the original leaves out may part the two.
func (p Policy) InPlaceOfOriginal(j *judge.Judge, source *record.Source, repeat, original uint32, l Link) Link {
	own := source.Record(repeat)
	if l.Decided || own == source.Record(original) {
		return l
	}
	l.Verdict = max(j.Pair(source.Record(l.Leader), own).Verdict, verdict.Conflict)
	l.Drops = l.Drops && l.Verdict >= p.Drop
	return l
}

// Settle follows the decisions, and calls walk as often as it takes. walk starts
// from the walker's links and updates them, be it Walk or one over more records.
func (w *Walker) Settle(
	ctx context.Context, walk func(ctx context.Context, loosest verdict.Verdict) error,
) ([]Overruled, error) {
	drops, err := w.decidedDrops(ctx)
	for again := true; again && err == nil; {
		w.followDecisions(drops)
		if w.Drop < verdict.Same || w.Rulings.Wide.MayDrop() || w.Rulings.PartSpellings {
			err = walk(ctx, w.Drop)
		}
		again = w.withdrawBroken(drops)
	}
	if err == nil {
		err = walk(ctx, verdict.Conflict)
	}
	if err != nil {
		return nil, err
	}
	return w.overruled(drops), nil
}

// Each calls do, on all threads, for every record that is dropped or held.
func (o *Outcome) Each(ctx context.Context, do func(i uint32, l Link)) error {
	w := o.walker
	n := len(w.links) + len(w.Copies)
	return w.sets.InRanges(ctx, n, func(_, from, to int) error {
		for k := from; k < to; k++ {
			if k < len(w.links) {
				if w.links[k].Exists() {
					do(w.matched.Records[k], w.links[k])
				}
				continue
			}
			_, repeat := w.Copies[k-len(w.links)].Records()
			if l := o.ofCopies[k-len(w.links)]; l.Exists() {
				do(repeat, l)
			}
		}
		return nil
	})
}

// Root returns the record that names a record's group, given its leader: that leader,
// unless both are held. leaderOf returns the leader of a record, if it has one.
func Root[R any](leader R, dropped bool, leaderOf func(R) (R, bool)) R {
	if dropped {
		return leader
	}
	above, isHeld := leaderOf(leader)
	if isHeld {
		return above
	}
	return leader
}
