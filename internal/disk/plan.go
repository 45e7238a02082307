package disk

import (
	"cmp"
	"context"
	"fmt"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/pipeline"
)

func (t *task) makePlan(ctx context.Context) (pieceIndex, error) {
	// The preset goes by the texts as they were given, not in keep order.
	spec := t.localSpec()
	inputs := &sampler{ctx: ctx, texts: t.texts.only(t.texts.inputs)}
	pool := &sampler{ctx: ctx, texts: t.texts.only(t.texts.against)}
	spec.Against = pool
	settings, err := spec.Settle(inputs)
	if err := cmp.Or(inputs.err, pool.err, err); err != nil {
		return pieceIndex{}, err
	}
	if err := t.follow(pipeline.Plan{Settings: settings, ListAll: t.Pairs}); err != nil {
		return pieceIndex{}, err
	}
	all := &sampler{ctx: ctx, texts: t.texts}
	err = t.Fit(ctx, t.reading.Of(all, t.texts.pool, t.Room.Threads))
	return pieceIndex{Plan: &t.Plan}, cmp.Or(all.err, err)
}

// localSpec adds to the job's spec what belongs to this machine.
func (w Worker) localSpec() pipeline.Spec {
	spec := w.Spec
	spec.Kernel, spec.Threads = w.Kernel, w.Room.Threads
	if w.Pairs {
		return spec.ForPairs()
	}
	return spec
}

// follow fits a plan to this machine, and sets aside the memory in which each
// thread works on the longest text.
func (t *task) follow(plan pipeline.Plan) error {
	spec := t.localSpec()
	t.Plan = plan
	t.Settings.Kernel, _ = spec.Machine()
	t.reading = spec.Reading(t.Settings)
	t.reading.Columns, t.reading.Wording.HasOptions = t.texts.columns(), t.texts.inputs.HasOptions()

	t.scratch = t.reading.ScratchBytes(t.texts.longest) + 1
	t.Room.Threads = min(t.Room.Threads, t.bytes(mostScratch)/t.scratch)
	if t.Room.Threads == 0 {
		what := fmt.Sprintf("the longest text, of %d bytes,", t.texts.longest)
		return &memory.ShortageError{What: what, Bytes: mostScratch.Whole(t.scratch)}
	}
	t.Room.Bytes -= t.Room.Threads * t.scratch
	return nil
}
