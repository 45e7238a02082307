package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/join"
)

// reword finds the originals that share a wording or are variants, for a range of variant keys. It cannot
// go with collapse: a copy may have another key than its original, as when a mark makes 1 a question number.
func (t *task) reword(ctx context.Context) (index pieceIndex, err error) {
	small := t.Room.Share(collapseSorter)
	reworded, variants := newRunWriter[none](ctx, small), newRunWriter[none](ctx, small)
	defer reworded.close()
	defer variants.close()
	var cut cutGroup
	err = t.eachSharing(collapseStage, func(hashed) bool { return false }, func(members []hashed) error {
		ofWording, ofVariant := firsts{}, firsts{}
		_, err := cut.join(members, func(earlier, members []hashed, _ bool) ([]hashed, error) {
			run, positions, _, err := t.loadMeeting(ctx, earlier, members)
			if err != nil {
				return nil, err
			}
			if err := pipeline.Do(ctx, run.Shingle, run.Reword); err != nil {
				return nil, err
			}
			ofWording.note(run.Matches.SameWording, positions)
			ofVariant.note(run.Matches.SameVariant, positions)
			return members, nil
		})
		if err == nil {
			ofWording.write(reworded, members)
			ofVariant.write(variants, members)
		}
		return err
	})
	err = cmp.Or(err, reworded.save(t.out, &index.Reworded), variants.save(t.out, &index.Variants))
	return index, err
}

// firsts has the first record of a group for each of the others, by position.
type firsts map[int]int

// note keeps the earliest that any meeting has found.
func (f firsts) note(groups []join.Pair, positions []int) {
	for _, pair := range groups {
		first, other := pair.Records()
		if known, met := f[positions[other]]; !met || positions[first] < known {
			f[positions[other]] = positions[first]
		}
	}
}

func (f firsts) write(to *runWriter[none], members []hashed) {
	for _, e := range members {
		if first, isGrouped := f[int(e.Sub)]; isGrouped {
			to.add(0, int(e.Sub), first, none{})
		}
	}
}
