package disk

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
)

// This file has what collapse and reword share: both compare the records that have one hash.

var collapseCost = partCost{record: 250, textByte: 1, content: true}

// A hashed record has its hash as the key, its position as the sub-key, and until collapse its variant key.
type hashed = spill.Entry[uint64]

// hashRange returns the task's share of the hashes.
func (t *task) hashRange() (from, to uint64) {
	step := 1<<63/uint64(t.tasksOf(t.Stage)) + 1
	return uint64(t.Index) * step, uint64(t.Index+1) * step
}

// eachSharing hands compare the records of a stage that share their hash, part
// by part. Of any other it asks isWanted.
func (t *task) eachSharing(stage string, isWanted func(hashed) bool, compare func([]hashed) error) error {
	from, to := t.hashRange()
	hashes, err := streamOf[uint64](t.Worker, hashesIn, from, to, stage)
	if err != nil {
		return err
	}
	most := t.recordsFitting(t.bytes(collapseFirstTry), collapseCost)
	cursor, parts, previous := hashes.cursor(t.Room), t.sizeParts(most), uint64(noEnd)
	for members := []hashed(nil); cursor.More(); members = members[:0] {
		for len(members) < most && cursor.More() {
			e := cursor.Next()
			if e.Key == previous || cursor.At(e.Key) || isWanted(e) {
				members = append(members, e)
			}
			previous = e.Key
		}
		if err := parts.each(len(members), func(from, to int) error { return compare(members[from:to]) }); err != nil {
			return err
		}
	}
	return cursor.Err()
}

// A cutGroup has the originals so far of the last hash, whose members may go on in the next part.
type cutGroup []hashed

// A meeting compares members with earlier originals, and if eachOther, with
// each other too. It returns those that are still originals.
type meeting func(earlier, members []hashed, eachOther bool) ([]hashed, error)

// join returns the originals among some members. It changes nothing if they do not fit.
func (g *cutGroup) join(members []hashed, meet meeting) (originals []hashed, err error) {
	carried := *g
	if len(carried) > 0 && carried[0].Key != members[0].Key {
		carried = nil
	}
	// The originals of one hash may be more than fit, so the members meet them share by share.
	originals, earlier := slices.Clone(members), carried
	for share := len(members); len(earlier) > share && len(originals) > 0; earlier = earlier[share:] {
		originals, err = meet(earlier[:share], originals, false)
		if err != nil {
			return nil, err
		}
	}
	if len(originals) > 0 {
		originals, err = meet(earlier, originals, true)
		if err != nil {
			return nil, err
		}
	}
	lastKey := members[len(members)-1].Key
	if lastKey != members[0].Key {
		carried = nil
	}
	for _, e := range originals {
		if e.Key == lastKey {
			carried = append(carried, e)
		}
	}
	*g = carried
	return originals, nil
}

// loadMeeting returns a run on the records of a meeting, their positions, and the place of each among those.
func (t *task) loadMeeting(
	ctx context.Context, earlier, members []hashed,
) (run *pipeline.Run, positions []int, places []uint32, err error) {
	uses := make([]int, 0, len(earlier)+len(members))
	for _, e := range slices.Concat(earlier, members) {
		uses = append(uses, int(e.Sub))
	}
	positions, places = record.Renumber(uses)
	run, err = t.load(ctx, positions, 0, t.bytes(collapseTexts), collapseCost)
	return run, positions, places, err
}
