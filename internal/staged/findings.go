package staged

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/verdict"
)

// finding is stored under its record's index. The other two records are indexes
// as well, those of the pool with all bits flipped.
type finding struct {
	match, root    int
	similarity     float64
	verdict        verdict.Verdict
	drops, decided bool
}

// saveFindings stores the links and the copies, in the order of the inputs.
func (j *judging) saveFindings(ctx context.Context, at *spill.Extent) error {
	copies, err := streamOf[none](j.Worker, copiesIn, uint64(j.texts.pool), noEnd, collapseStage)
	if err != nil {
		return err
	}
	out, repeats := newOutlet[finding](ctx, j.Room.Share(3)), copies.cursor(j.Room)
	defer out.close()
	var fates []recordFate
	for position := j.texts.pool; position < j.texts.all; {
		for fates = fates[:0]; position < j.texts.all && len(fates) <= j.Room.Bytes/8/250; position++ {
			switch {
			case repeats.At(uint64(position)):
				fates = append(fates, j.fateOfCopy(position, int(repeats.Next().Sub)))
			case !j.fates.leads(position):
				fates = append(fates, recordFate{position, j.fates.linkOf(position), noOriginal})
			}
		}
		if err := cmp.Or(repeats.Err(), ctx.Err(), j.checkCopies(ctx, fates), j.addFindings(out, fates)); err != nil {
			return err
		}
	}
	return out.save(j.out, at)
}

// recordFate is the link of one record.
type recordFate struct {
	position int
	link
	original int // of a copy that has taken over its link
}

const noOriginal = -1

func (j *judging) fateOfCopy(position, original int) recordFate {
	if j.fates.is(original, dropped) {
		return recordFate{position, j.fates.linkOf(original), original}
	}
	return recordFate{position, link{group.CopyOf(0), original}, noOriginal}
}

// checkCopies applies group.Policy.InPlaceOfOriginal.
func (j *judging) checkCopies(ctx context.Context, fates []recordFate) error {
	var copies []*recordFate
	for k := range fates {
		if fates[k].original != noOriginal && !fates[k].Decided {
			copies = append(copies, &fates[k])
		}
	}
	bytes := j.Room.Bytes / 4
	return j.paceFrom(j.fitting(bytes, blockPrice)/3+1).each(len(copies), func(from, to int) error {
		var uses []int
		for _, f := range copies[from:to] {
			uses = append(uses, f.position, f.original, f.leader)
		}
		positions, places := record.Renumber(uses)
		run, err := j.load(ctx, positions, 0, bytes, blockPrice)
		if err != nil {
			return err
		}
		pairJudge := judge.New(run.Sets.Source, j.policy.Policy)
		for k, f := range copies[from:to] {
			f.Leader = places[3*k+2]
			f.Link = j.policy.InPlaceOfOriginal(pairJudge, run.Sets.Source, places[3*k], places[3*k+1], f.Link)
		}
		return nil
	})
}

func (j *judging) addFindings(out *outlet[finding], fates []recordFate) error {
	var uses []int // the record, its match and its root, for each
	for _, f := range fates {
		root := f.leader
		if !f.Drops && !j.fates.leads(root) {
			root = j.fates.linkOf(root).leader
		}
		uses = append(uses, f.position, f.leader, root)
	}
	if err := cmp.Or(j.fates.err(), j.toIndexes(uses)); err != nil {
		return err
	}
	for k, f := range fates {
		out.add(0, uses[3*k], 0, finding{uses[3*k+1], uses[3*k+2], f.Similarity, f.Verdict, f.Drops, f.Decided})
	}
	return nil
}

// toIndexes replaces positions by indexes, as a finding has them.
func (j *judging) toIndexes(uses []int) error {
	if j.texts.order == nil {
		for k, position := range uses {
			uses[k] = j.texts.signed(position)
		}
		return nil
	}
	positions, places := record.Renumber(uses)
	pool := j.texts.inPool(positions)
	indexes, err := j.texts.indexes(positions[pool:])
	for k := 0; k < len(uses) && err == nil; k++ {
		if uses[k] = ^uses[k]; int(places[k]) >= pool {
			uses[k] = indexes[int(places[k])-pool]
		}
	}
	return err
}

// signed returns the index for a position, where the records are in order.
func (t *texts) signed(position int) int {
	if position < t.pool {
		return ^position
	}
	return position - t.pool
}
