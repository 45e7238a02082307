package staged

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/group"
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
func (j *judge) saveFindings(ctx context.Context, at *spill.Extent) error {
	copies, err := streamOf[none](j.Worker, copiesIn, uint64(j.texts.pool), noEnd, collapseStage)
	if err != nil {
		return err
	}
	out, repeats := newOutlet[finding](ctx, j.Room.Share(3)), copies.cursor(j.Room)
	defer out.close()
	var (
		links []group.Link
		uses  []int // the record, its match and its root, for each link
	)
	for position := j.texts.pool; position < j.texts.all; {
		for links, uses = links[:0], uses[:0]; position < j.texts.all && len(links) <= j.Room.Bytes/8/200; position++ {
			var l link
			switch {
			case repeats.At(uint64(position)):
				first := int(repeats.Next().Sub)
				if l = (link{group.CopyOf(0), first}); j.fates.is(first, dropped) {
					l = j.fates.linkOf(first) // a copy must name what stays in its place
				}
			case j.fates.leads(position):
				continue
			default:
				l = j.fates.linkOf(position)
			}
			root := l.leader
			if !j.fates.leads(root) {
				root = j.fates.linkOf(root).leader
			}
			links, uses = append(links, l.Link), append(uses, position, l.leader, root)
		}
		if err := cmp.Or(repeats.Err(), j.fates.err(), ctx.Err(), j.toIndexes(uses)); err != nil {
			return err
		}
		for k, l := range links {
			out.add(0, uses[3*k], 0, finding{uses[3*k+1], uses[3*k+2], l.Similarity, l.Verdict, l.Drops, l.Decided})
		}
	}
	return out.save(j.out, at)
}

// toIndexes replaces positions by indexes, as a finding has them.
func (j *judge) toIndexes(uses []int) error {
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
