package disk

import (
	"cmp"
	"context"
	"errors"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/search/audit"
)

// drawProbe draws the same sample in every task, and sets its memory aside.
func (t *task) drawProbe(ctx context.Context) (*audit.Probe, error) {
	all := &sampler{ctx: ctx, texts: t.texts}
	probe, err := audit.NewProbe(ctx, t.reading.Of(all, t.texts.pool, t.Room.Threads), t.Threshold(), t.Settings.Seed,
		t.bytes(auditSample))
	if shortage, ok := errors.AsType[*memory.ShortageError](err); ok {
		// The threads' scratch memory grows with the room, to at most half of it.
		needs := auditSample.Whole(int(shortage.Bytes)) + 1
		shortage.Bytes = needs + max(min(needs, int64(t.threads*t.scratch)), mostScratch.Whole(t.scratch))
	} else if err == nil {
		t.Room.Bytes -= probe.Bytes
	}
	return probe, cmp.Or(all.err, err)
}

// audit looks for the pairs that the shingle stage saw among those that were found.
func (t *task) audit(ctx context.Context) (r pieceIndex, err error) {
	probe, err := t.drawProbe(ctx)
	partners, partnersErr := streamOf[int](t.Worker, partnersIn, 0, noEnd, shingleStage)
	copies, copiesErr := streamOf[none](t.Worker, copiesIn, 0, noEnd, collapseStage)
	crowd, crowdErr := streamOf[none](t.Worker, crowdIn, 0, noEnd, crowdStage)
	edges, edgesErr := streamOf[float64](t.Worker, pairsIn, 0, noEnd, verifyStage)
	if err = cmp.Or(err, partnersErr, copiesErr, crowdErr, edgesErr); err != nil {
		return r, err
	}

	standings, listed := spill.NewArray[audit.Standing](t.Room.Share(auditStandings)), edges.cursor(t.Room)
	defer standings.Clear()
	err = cmp.Or(
		copies.each(ctx, t.Room, func(e spill.Bare) { standings.Set(int(e.Key), audit.Copy) }),
		crowd.each(ctx, t.Room, func(e spill.Bare) { standings.Set(int(e.Key), audit.InFamily) }),
		partners.each(ctx, t.Room, func(p spill.Entry[int]) {
			for listed.More() && (listed.Peek().Key < p.Key || listed.At(p.Key) && listed.Peek().Sub < p.Sub) {
				listed.Next()
			}
			isListed := listed.At(p.Key) && listed.Peek().Sub == p.Sub
			probe.Count(p.Value, standings.Get(int(p.Key)), standings.Get(int(p.Sub)), isListed)
		}),
		listed.Err(), standings.Err(),
	)
	return pieceIndex{Audit: new(probe.Recall())}, err
}
