package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/walk"
)

// storedFinding is stored under its record's index.
type storedFinding struct {
	pipeline.Finding
	root record.Ref // see walk.Root
}

// saveFindings stores the links and the copies, in the order of the inputs.
func (j *judging) saveFindings(ctx context.Context, at *spill.Extent) error {
	copies, err := streamOf[none](j.Worker, copiesIn, uint64(j.texts.pool), noEnd, collapseStage)
	if err != nil {
		return err
	}
	out, repeats := newOutlet[storedFinding](ctx, j.Room.Share(findingSorter)), copies.cursor(j.Room)
	defer out.close()
	var fates []recordFate
	for position := j.texts.pool; position < j.texts.all; {
		for fates = fates[:0]; position < j.texts.all && len(fates) <= j.bytes(findingBatch)/linkedRecordBytes; position++ {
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

const (
	noOriginal        = -1
	linkedRecordBytes = 250 // with all that is made of it
)

func (j *judging) fateOfCopy(position, original int) recordFate {
	if j.fates.is(original, dropped) {
		return recordFate{position, j.fates.linkOf(original), original}
	}
	return recordFate{position, link{walk.CopyOf(0), original}, noOriginal}
}

// checkCopies applies walk.Policy.InPlaceOfOriginal.
func (j *judging) checkCopies(ctx context.Context, fates []recordFate) error {
	var copies []*recordFate
	for k := range fates {
		if fates[k].original != noOriginal && !fates[k].Decided {
			copies = append(copies, &fates[k])
		}
	}
	bytes, policy := j.bytes(findingCopies), j.Policy()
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
		pairJudge := judge.New(run.Sets.Source, policy.Policy)
		for k, f := range copies[from:to] {
			f.Leader = places[3*k+2]
			f.Link = policy.InPlaceOfOriginal(pairJudge, run.Sets.Source, places[3*k], places[3*k+1], f.Link)
		}
		return nil
	})
}

func (j *judging) addFindings(out *outlet[storedFinding], fates []recordFate) error {
	leaderOf := func(position int) (int, bool) {
		if j.fates.leads(position) {
			return 0, false
		}
		return j.fates.linkOf(position).leader, true
	}
	var uses []int // the record, its leader and its root, for each
	for _, f := range fates {
		uses = append(uses, f.position, f.leader, walk.Root(f.leader, f.Drops, leaderOf))
	}
	refs, err := j.texts.refs(uses)
	if err := cmp.Or(j.fates.err(), err); err != nil {
		return err
	}
	for k, f := range fates {
		own, leader, root := refs[3*k], refs[3*k+1], refs[3*k+2]
		out.add(0, own.Index(), 0, storedFinding{pipeline.NewFinding(own, leader, f.Link), root})
	}
	return nil
}
