package staged

import (
	"cmp"
	"context"
	"errors"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/audit"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/spill"
)

// drawProbe draws the same sample in every task, and sets its memory aside.
func (t *task) drawProbe(ctx context.Context) (*audit.Probe, error) {
	all := &sampler{ctx: ctx, texts: t.texts}
	probe, err := audit.NewProbe(ctx, t.reading.Of(all, t.texts.pool, t.Room.Threads), t.Config.Threshold, t.Settings.Seed, t.Room.Bytes*3/4)
	if shortage, ok := errors.AsType[*memory.ShortageError](err); ok {
		// The threads' scratch memory grows with the room, to at most half of it.
		needs := shortage.Bytes*4/3 + 1
		shortage.Bytes = needs + max(min(needs, int64(t.threads*t.scratch)), 2*int64(t.scratch))
	} else if err == nil {
		t.Room.Bytes -= probe.Bytes
	}
	return probe, cmp.Or(all.err, err)
}

// audit looks for the pairs that the shingle stage saw among those that were found.
func (t *task) audit(ctx context.Context) (r report, err error) {
	probe, err := t.drawProbe(ctx)
	partners, partnersErr := streamOf[int](t.Worker, func(r *report) spill.Extent { return r.Partners }, 0, noEnd, shingleStage)
	copies, copiesErr := streamOf[none](t.Worker, copiesIn, 0, noEnd, collapseStage)
	crowd, crowdErr := streamOf[none](t.Worker, crowdIn, 0, noEnd, crowdStage)
	edges, edgesErr := streamOf[float64](t.Worker, pairsIn, 0, noEnd, verifyStage)
	if err = cmp.Or(err, partnersErr, copiesErr, crowdErr, edgesErr); err != nil {
		return r, err
	}

	const isCopy, inCrowd = 1, 2
	kinds, listed := spill.NewArray[uint8](t.Room.Share(4)), edges.cursor(t.Room)
	defer kinds.Clear()
	err = cmp.Or(
		copies.each(ctx, t.Room, func(e spill.Bare) { kinds.Set(int(e.Key), isCopy) }),
		crowd.each(ctx, t.Room, func(e spill.Bare) { kinds.Set(int(e.Key), inCrowd) }),
		partners.each(ctx, t.Room, func(p spill.Entry[int]) {
			for listed.More() && (listed.Peek().Key < p.Key || listed.At(p.Key) && listed.Peek().Sub < p.Sub) {
				listed.Next()
			}
			if a, b := kinds.Get(int(p.Key)), kinds.Get(int(p.Sub)); a != isCopy && b != isCopy {
				probe.Count(p.Value, a&b == inCrowd || listed.At(p.Key) && listed.Peek().Sub == p.Sub)
			}
		}),
		listed.Err(), kinds.Err(),
	)
	return report{Audit: new(engine.Audit(probe.Recall()))}, err
}
