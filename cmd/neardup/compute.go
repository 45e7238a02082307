package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/staged"
)

// compute runs the engine in memory if it can, and else as tasks. It returns nil
// in the first case, when inMemory has the result.
func (a *app) compute(ctx context.Context, j *job, tasks *staged.Job, inMemory func(context.Context, engine.Options) error) (*staged.Result, error) {
	p, stop := j.showProgress(ctx)
	defer stop()
	if j.workDir == "" {
		err := j.tryInMemory(ctx, p, inMemory)
		if !errors.Is(err, corpus.ErrTooLarge) {
			return nil, err
		}
		if j.options.Method == engine.Reference {
			return nil, fmt.Errorf("--method reference holds everything in memory, and needs more than %s; use another method, or a part of the input", size(int64(j.limit.Limit)))
		}
		j.records, j.pool, j.options.Against, j.notes = nil, nil, nil, nil
		debug.FreeOSMemory()
	}
	result, err := a.runTasks(ctx, j, tasks, p)
	if inPool, ok := errors.AsType[staged.PoolError](err); ok && !errors.As(err, new(*memory.ShortageError)) {
		return nil, explainPool(inPool)
	}
	return result, j.limit.explain(err)
}

// tryInMemory fails with corpus.ErrTooLarge if the run does not fit.
func (j *job) tryInMemory(ctx context.Context, p *progress, run func(context.Context, engine.Options) error) error {
	most := j.limit.inMemory()
	if most <= 0 {
		return corpus.ErrTooLarge
	}
	j.limit.Enforce()
	if err := j.read(ctx, p); err != nil {
		return err
	}
	if j.inspect != nil {
		if err := j.inspect(j.records); err != nil {
			return err
		}
	}
	// This is the least that a run takes. One that then takes more is stopped.
	const bytesPerRecord = 64
	var least int64
	for _, c := range j.corpora() {
		least += c.Footprint() + bytesPerRecord*int64(c.Len())
	}
	if least > most || j.records.Len()+j.poolSize()+2*len(j.options.Decisions) > engine.MaxTexts {
		return corpus.ErrTooLarge
	}

	watched, stop := memory.Watch(ctx, most)
	defer j.limit.Enforce()
	defer stop()
	options := j.options
	options.Progress = p.set
	err := run(watched, options)
	if err != nil && errors.Is(context.Cause(watched), memory.ErrExceeded) {
		return corpus.ErrTooLarge
	}
	return err
}
