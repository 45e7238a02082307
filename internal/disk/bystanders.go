package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/walk"
)

// saveBystanders stores them by position.
func (j *judging) saveBystanders(ctx context.Context, at *spill.Extent) error {
	relations, err := j.relations(ctx)
	if err != nil {
		return err
	}
	flags := spill.NewArray[uint8](j.Room.Share(bystanderFlags))
	defer flags.Clear()
	out := newRunWriter[pipeline.Bystander](ctx, j.Room.Share(bystanderSorter))
	defer out.close()
	var batch []int
	var refsErr error
	flush := func() {
		refs, err := j.texts.refs(batch)
		for k, ref := range refs {
			out.add(0, batch[k], 0, pipeline.NewBystander(ref, j.texts.withWholePool(batch[k], ref)))
		}
		batch, refsErr = batch[:0], cmp.Or(refsErr, err)
	}
	err = relations.EachBystander(flags, func(position int) {
		batch = append(batch, position)
		if len(batch) == 1<<10 {
			flush()
		}
	})
	flush()
	if err := cmp.Or(err, refsErr, flags.Err()); err != nil {
		return err
	}
	return out.save(j.out, at)
}

func (j *judging) relations(ctx context.Context) (*walk.Relations, error) {
	copies, err := streamOf[none](j.Worker, copiesIn, 0, noEnd, collapseStage)
	// These streams go by their later record.
	relationOf := func(s stream[none]) walk.Relation {
		return func(do func(a, b int)) error {
			return s.each(ctx, j.Room, func(e spill.Bare) { do(int(e.Sub), int(e.Key)) })
		}
	}
	return &walk.Relations{
		Pool:        j.texts.pool,
		All:         j.texts.all,
		OnlyAgainst: j.Settings.OnlyAgainst,
		Decided:     j.decided.Decided(func(i uint32) int { return j.named[i] }),
		Copies:      relationOf(copies),
		SameVariant: relationOf(j.variants),
		Matches: func(do func(a, b int)) error {
			return cmp.Or(
				j.edges.each(ctx, j.Room, func(e edge) { do(int(e.Sub), int(e.Key)) }),
				j.crowd.each(ctx, j.Room, func(e spill.Bare) { do(int(e.Key), int(e.Key)) }),
			)
		},
		Links: func(do func(a, b int)) error {
			for position := j.texts.pool; position < j.texts.all; position++ {
				if !j.links.leads(position) {
					do(j.links.linkOf(position).leader, position)
				}
			}
			return j.links.err()
		},
	}, err
}
