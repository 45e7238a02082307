package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/staged"
)

// compute runs the engine in memory if it can, and else as tasks. It returns nil
// in the first case, when inMemory has the result.
func (a *app) compute(ctx context.Context, j *job, tasks *staged.Job, inMemory func(context.Context, engine.Options) error) (*staged.Result, error) {
	j.sweep()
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
		j.loaded, j.loadedPool = nil, nil
		debug.FreeOSMemory()
	}
	result, err := a.runTasks(ctx, j, tasks, p)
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
	if !j.mayFit(most) {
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

// mayFit goes by the least that a run takes, and by what long texts take, since
// the work on one cannot be stopped. A run that then takes more is stopped.
func (j *job) mayFit(most int64) bool {
	const bytesPerRecord = 64
	var least, textBytes int64
	records, longest := 2*len(j.options.Decisions), 0
	for _, c := range []*corpus.Loaded{j.loaded, j.loadedPool}[:len(j.corpora())] {
		total, length := c.Lengths()
		least, textBytes, records, longest = least+c.Footprint(), textBytes+total, records+c.Len(), max(longest, length)
	}
	least += bytesPerRecord * int64(records)
	if inWork := min(longest*j.reading.Threads, int(textBytes)); inWork > int(most>>10) {
		s, _ := j.options.Settle(j.loaded) // the options are valid
		scratch := int64((&record.Source{Shingle: shingle.Spec(s.Shingle), LongestCut: s.LongestText}).ScratchBytes(inWork))
		if j.limit.source == fromMachine {
			scratch /= 3 // as is usual, rather than at worst: the default has a margin
		}
		least += scratch
	}
	return least <= most && records <= engine.MaxTexts
}
