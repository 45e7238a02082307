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
	root      record.Ref // see walk.Root
	positions [2]int     // of the record and its match
}

// saveFindings stores the links and the copies, in the order of the inputs.
func (j *judging) saveFindings(ctx context.Context, at *spill.Extent) error {
	copies, err := streamOf[none](j.Worker, copiesIn, uint64(j.texts.pool), noEnd, collapseStage)
	if err != nil {
		return err
	}
	out, repeats := newRunWriter[storedFinding](ctx, j.Room.Share(findingSorter)), copies.cursor(j.Room)
	defer out.close()
	var batch []linkedRecord
	most := j.bytes(findingBatch) / linkedRecordBytes
	for position := j.texts.pool; position < j.texts.all; {
		batch = batch[:0]
		for ; position < j.texts.all && len(batch) <= most; position++ {
			switch {
			case repeats.At(uint64(position)):
				batch = j.appendCopy(batch, position, int(repeats.Next().Sub))
			case !j.links.leads(position):
				batch = append(batch, linkedRecord{position, j.links.linkOf(position), noOriginal})
			}
		}
		if err := cmp.Or(repeats.Err(), ctx.Err(), j.checkCopies(ctx, batch), j.addFindings(out, batch)); err != nil {
			return err
		}
	}
	return out.save(j.out, at)
}

// linkedRecord is the link of one record.
type linkedRecord struct {
	position int
	link
	original int // of a copy that has taken over its link
}

const (
	noOriginal        = -1
	linkedRecordBytes = 250 // with all that is made of it
)

func (j *judging) appendCopy(batch []linkedRecord, position, original int) []linkedRecord {
	var ofOriginal link
	if !j.links.leads(original) {
		ofOriginal = j.links.linkOf(original)
	}
	switch {
	case !j.Policy().SharesLink(ofOriginal.Link, original < j.texts.pool):
		return append(batch, linkedRecord{position, link{walk.CopyOf(0), original}, noOriginal})
	case ofOriginal.Exists():
		return append(batch, linkedRecord{position, ofOriginal, original})
	}
	return batch
}

// checkCopies applies walk.Policy.InPlaceOfOriginal.
func (j *judging) checkCopies(ctx context.Context, batch []linkedRecord) error {
	var copies []*linkedRecord
	for k := range batch {
		if batch[k].original != noOriginal && !batch[k].Decided {
			copies = append(copies, &batch[k])
		}
	}
	bytes, policy := j.bytes(findingCopies), j.Policy()
	return j.sizeParts(j.recordsFitting(bytes, blockCost)/3+1).each(len(copies), func(from, to int) error {
		var uses []int
		for _, f := range copies[from:to] {
			uses = append(uses, f.position, f.original, f.leader)
		}
		positions, places := record.Renumber(uses)
		run, err := j.load(ctx, positions, 0, bytes, blockCost)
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

func (j *judging) addFindings(out *runWriter[storedFinding], batch []linkedRecord) error {
	leaderOf := func(position int) (int, bool) {
		if j.links.leads(position) {
			return 0, false
		}
		return j.links.linkOf(position).leader, true
	}
	var uses []int // the record, its leader and its root, for each
	for _, f := range batch {
		uses = append(uses, f.position, f.leader, walk.Root(f.leader, f.Drops, leaderOf))
	}
	refs, err := j.texts.refs(uses)
	if err := cmp.Or(j.links.err(), err); err != nil {
		return err
	}
	for k, f := range batch {
		own, leader, root := refs[3*k], refs[3*k+1], refs[3*k+2]
		finding := pipeline.NewFinding(own, leader, f.Link)
		positions := [2]int{j.texts.withWholePool(f.position, own), j.texts.withWholePool(f.leader, leader)}
		out.add(0, own.Index(), 0, storedFinding{finding, root, positions})
	}
	return nil
}
