package disk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// judging walks the records that have a match, block by block.
type judging struct {
	*task
	edges                              stream[float64]
	reworded, variants, crowd, classes stream[none]
	links                              *linkStore
	// By position, the first with its wording and its first variant, plus one; 0 if there is no other.
	firstWorded, firstVariant *spill.Array[int]
	walked                    bool

	// decided has the records that decisions name, which stay in memory.
	decided *walk.Walker
	named   []int // their positions
}

func (t *task) judge(ctx context.Context) (r pieceIndex, err error) {
	j := &judging{task: t}
	var errs [5]error
	j.edges, errs[0] = streamOf[float64](t.Worker, pairsIn, 0, noEnd, verifyStage)
	j.reworded, errs[1] = streamOf[none](t.Worker, rewordedIn, 0, noEnd, rewordStage)
	j.crowd, errs[2] = streamOf[none](t.Worker, crowdIn, 0, noEnd, crowdStage)
	j.classes, errs[3] = streamOf[none](t.Worker, classesIn, 0, noEnd, prefixStage)
	j.variants, errs[4] = streamOf[none](t.Worker, variantsIn, 0, noEnd, rewordStage)
	if err := cmp.Or(errs[:]...); err != nil {
		return r, err
	}
	if err := j.loadDecided(ctx); err != nil {
		return r, err
	}
	j.links = newLinkStore(t.Room.Share(walkLinks))
	defer j.links.clear()
	j.firstWorded, errs[0] = j.firstsOf(ctx, j.reworded)
	defer j.firstWorded.Clear()
	j.firstVariant, errs[1] = j.firstsOf(ctx, j.variants)
	defer j.firstVariant.Clear()
	if err := cmp.Or(errs[:]...); err != nil {
		return r, err
	}
	r.Overruled, err = j.decided.Settle(ctx, j.walk)
	if err != nil {
		return r, err
	}
	err = j.saveFindings(ctx, &r.Findings)
	if err == nil {
		err = j.saveBystanders(ctx, &r.Bystanders)
	}
	return r, err
}

func (j *judging) firstsOf(ctx context.Context, groups stream[none]) (*spill.Array[int], error) {
	firsts := spill.NewArray[int](j.Room.Share(walkGroups))
	err := groups.each(ctx, j.Room, func(e spill.Bare) {
		firsts.Set(int(e.Key), int(e.Sub)+1)
		firsts.Set(int(e.Sub), int(e.Sub)+1)
	})
	return firsts, cmp.Or(err, firsts.Err())
}

// loadDecided finds the records that the decisions are about.
func (j *judging) loadDecided(ctx context.Context) error {
	decisions, err := j.loadDecisions()
	if err != nil {
		return err
	}
	named, err := streamOf[none](j.Worker, namedIn, 0, noEnd, collapseStage)
	if err == nil {
		err = named.each(ctx, j.Room, func(e spill.Bare) { j.named = append(j.named, int(e.Key)) })
	}
	if err != nil {
		return err
	}
	_, applied := decisionBytes(decisions)
	run, err := j.load(ctx, j.named, j.texts.inPool(j.named), applied+j.bytes(decidedTexts),
		partCost{record: 200, textByte: 1, content: true})
	if errors.Is(err, corpus.ErrTooLarge) {
		return j.shortage("following the decisions")
	} else if err != nil {
		return err
	}
	j.Room.Bytes = max(j.Room.Bytes-applied, j.bytes(leftByDecisions))
	run.Decisions = decisions
	if err := pipeline.Do(ctx, run.Shingle, run.Collapse, run.Reword); err != nil {
		return err
	}
	j.decided, err = walk.NewWalker(ctx, run.Sets, run.Matches, j.Policy(), record.FullBitset(len(j.named)))
	return err
}

// walk is walk.Walker.Walk over all records.
func (j *judging) walk(ctx context.Context, loosest verdict.Verdict) error {
	if loosest != verdict.Conflict || !j.walked { // only the last walk builds on another
		j.links.clear()
		for i, position := range j.named {
			if l := j.decided.LinkOf(uint32(i)); l.Exists() {
				j.links.set(position, link{*l, j.named[l.Leader]})
			}
		}
	}
	j.walked = true
	j.links.leaders.clear()
	if err := j.visitAll(ctx, loosest); err != nil {
		return err
	}
	for i, position := range j.named {
		if !j.links.leads(position) {
			*j.decided.LinkOf(uint32(i)) = j.links.linkOf(position).among(j.named, i)
		}
	}
	return cmp.Or(j.links.err(), j.firstWorded.Err(), j.firstVariant.Err())
}

// among returns the link of record i in the numbers of a part. A leader outside
// the part becomes the record itself, which equals no real leader.
func (l link) among(positions []int, i int) walk.Link {
	if leader, inside := slices.BinarySearch(positions, l.leader); inside {
		i = leader
	}
	l.Leader = uint32(i)
	return l.Link
}
