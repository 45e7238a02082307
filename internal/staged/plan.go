package staged

import (
	"cmp"
	"context"
	"fmt"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
)

// plan is what the later stages go by.
type plan struct {
	Settings engine.Settings
	Config   pipeline.Config
}

func (w Worker) options() (engine.Options, error) {
	options, err := w.Options.forEngine()
	options.Kernel, options.Threads = w.Kernel, w.Room.Threads
	return options, err
}

func (t *task) makePlan(ctx context.Context) (r report, err error) {
	options, err := t.options()
	if err != nil {
		return r, err
	}
	// The preset goes by the pool, or else by the inputs as they were given.
	typical := &sampler{ctx: ctx, texts: &texts{inputs: t.texts.inputs, all: t.texts.all, longest: t.texts.longest}}
	if t.texts.pool > 0 {
		typical.texts.inputs, typical.texts.all = t.texts.against, t.texts.pool
	}
	s, err := options.Settle(typical)
	if err = cmp.Or(typical.err, err); err != nil {
		return r, err
	}
	if err := t.follow(plan{s, pipeline.Config{Threshold: shingle.Threshold(s.Threshold), ListAll: t.Pairs}}, options); err != nil {
		return r, err
	}

	all, recall := &sampler{ctx: ctx, texts: t.texts}, 0.0
	if s.Method == engine.MinHash && s.Bands == 0 {
		recall = s.Recall
	}
	planned, err := t.Config.Plan(ctx, t.reading.Of(all, t.texts.pool, t.Room.Threads), recall)
	t.Settings.Bands, t.Settings.Rows = max(s.Bands, planned.Bands), max(s.Rows, planned.Rows)
	t.Settings.Recall = t.Settings.Chance(s.Threshold)
	return report{Plan: &t.plan}, cmp.Or(all.err, err)
}

// follow fits a plan to this machine, and sets aside the memory in which each
// thread works on the longest text.
func (t *task) follow(p plan, options engine.Options) error {
	here, err := options.Settle(engine.Slice{})
	if err != nil {
		return err
	}
	s := p.Settings
	t.plan, t.Config.Kernel = p, here.Kernel
	t.reading = record.Reading(normalize.Options{Verbatim: s.Verbatim, Ignore: options.Ignore}, shingle.Spec(s.Shingle), s.LongestText, options.Rules)
	t.reading.Kernel = here.Kernel
	var poolColumns []string
	if t.texts.against != nil {
		poolColumns = t.texts.against.ContentColumns()
	}
	t.reading.Columns = content.NewColumns(t.texts.inputs.ContentColumns(), poolColumns)

	t.scratch = t.reading.ScratchBytes(t.texts.longest) + 1
	if needs := 2 * t.scratch; needs > t.Room.Bytes {
		return &memory.ShortageError{What: fmt.Sprintf("the longest text, of %d bytes,", t.texts.longest), Bytes: int64(needs)}
	}
	t.Room.Threads = min(t.Room.Threads, t.Room.Bytes/2/t.scratch)
	t.Room.Bytes -= t.Room.Threads * t.scratch
	return nil
}
