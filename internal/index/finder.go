package index

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
	"github.com/neardup/neardup/internal/walk"
)

// A finder finds the matches of one record after another. It holds one goroutine's scratch memory.
type finder struct {
	*Index
	describer *describer
	pool      *describer // of the index's records
	run       *pipeline.Shortlist

	// What is known of the record at hand.
	own record.List // has just that
	description
	set shingle.Set
	// Its cells that a keeper must have: for a drop, and not to be parted from it by a decision.
	bindingCells, partingCells cellMask

	taken       []uint32 // matches that are listed already
	variants    []uint32 // the folds of those that do not share the wording
	folds       []uint32 // of the shortlist
	foldsJudged int
	link        walk.Link // that the shortlist gives, in the index's numbers
	shortlist   []uint32
	list        record.List
	nearest     nearest
}

func (x *Index) newFinder() *finder {
	f := &finder{Index: x, own: make(record.List, 1), set: shingle.Set{Kernel: x.reading.Kernel}}
	f.describer = x.newDescriber(x.reading.Of(f.own, 0, 1), 0)
	f.run = pipeline.NewShortlist(x.plan, x.reading, x.wide)
	f.pool = x.newDescriber(x.reading.Of(&x.records, 0, 1), 0)
	f.nearest = nearest{finder: f}
	return f
}

// read makes a record the one at hand.
func (f *finder) read(r record.Record) error {
	r.InPool = false
	f.own[0] = r
	fold, set, err := f.describer.reader.Shingles(0)
	if err != nil {
		return errors.Unwrap(err)
	}
	f.set.Load(set)
	f.keys[byBytes] = keyOfBytes(r)
	f.describer.describe(&f.description, 0, fold)
	f.bindingCells = f.maskOf(func(j decision.Judgement) bool { return j != decision.Same })
	f.partingCells = f.maskOf(func(j decision.Judgement) bool { return j == decision.Different })
	return nil
}

// maskOf goes by the judgement on each column. It leaves out an answer that
// names options: with the options in another order, that has other letters.
func (f *finder) maskOf(wanted func(decision.Judgement) bool) cellMask {
	if f.cells == 0 {
		return 0
	}
	return f.describer.maskOf(f.own[0].Content, func(c content.Column, value string) bool {
		return wanted(f.wide.OnColumn(c)) && !judge.NamesOptions(value)
	})
}

func (f *finder) closest(ctx context.Context, r record.Record, n int) (matches []Match, _ error) {
	err := f.read(r)
	if err != nil || f.keys[byFold] == 0 { // an empty text matches nothing
		return nil, err
	}
	f.taken = f.taken[:0]
	for len(matches) < n {
		link, err := f.best(ctx)
		if err != nil {
			return nil, err
		}
		if !link.Exists() {
			break
		}
		matches = append(matches, f.explain(link))
		f.taken = append(f.taken, link.Leader)
	}
	return matches, nil
}

// best adds to the shortlist step by step, as long as a record that is left out could change the link.
func (f *finder) best(ctx context.Context) (walk.Link, error) {
	own := f.keys[byFold]
	f.folds = f.decisions.appendPartners(append(f.folds[:0], own), own)
	f.foldsJudged, f.link = 0, walk.Link{}
	err := f.judgeShortlist(ctx)
	if err != nil || f.link.Drops && f.link.Verdict == verdict.Same { // which no other fold can be
		return f.link, err
	}

	f.addRelatives()
	err = f.judgeShortlist(ctx)

	leftOut := walk.Link{Verdict: verdict.Similar, Similarity: 1} // at best
	// The first promise is nearly always kept, and then there is no second round.
	for _, wanted := range [...]int{1, 8, 64, 512, everyPromise} {
		if err != nil || !f.mayChange(leftOut) {
			break
		}
		found := f.nearest.find(wanted)
		for _, l := range found {
			f.folds = append(f.folds, f.records.keys[byFold][l.Leader])
		}
		err = f.judgeShortlist(ctx)
		if len(found) < wanted {
			break
		}
		leftOut = found[len(found)-1]
	}

	if err == nil && f.mayChange(walk.Link{Verdict: verdict.Variant}) {
		f.folds = append(f.folds, f.variants...)
		err = f.judgeShortlist(ctx)
	}
	return f.link, cmp.Or(err, ctx.Err())
}

// mayChange reports whether a record whose link is worse than a bound could replace the link so far.
// One that drops outranks any that holds.
func (f *finder) mayChange(bound walk.Link) bool {
	link := f.link
	if bound.Verdict >= f.plan.Settings.Drop {
		return !link.Drops || bound.Beats(link)
	}
	return !link.Drops && bound.Beats(link)
}

// judgeShortlist brings the link up to date with the folds.
func (f *finder) judgeShortlist(ctx context.Context) (err error) {
	slices.Sort(f.folds)
	f.folds = slices.Compact(f.folds)
	if len(f.folds) == f.foldsJudged {
		return nil
	}
	f.foldsJudged = len(f.folds)
	f.fillShortlist()
	if len(f.shortlist) == 0 {
		return nil
	}
	f.list = f.list[:0]
	for _, i := range f.shortlist {
		f.list = append(f.list, f.records.at(i))
	}
	f.list = append(f.list, f.own[0])
	f.link, err = f.run.Link(ctx, f.list, f.decisions.among(f.folds))
	if f.link.Exists() {
		f.link.Leader = f.shortlist[f.link.Leader]
	}
	return err
}

func (f *finder) isTaken(i uint32) bool { return slices.Contains(f.taken, i) }

func (f *finder) explain(l walk.Link) Match {
	keeper := f.records.at(l.Leader)
	pair := f.describer.judge.Explain(l.Verdict, l.Similarity, keeper, f.own[0])
	return Match{
		ID:         int(l.Leader),
		Text:       keeper.Text,
		Verdict:    l.Verdict,
		Reason:     pair.Reason(),
		Similarity: l.Similarity,
		Dropped:    l.Drops,
		Decided:    l.Decided,
	}
}
