package disk

import (
	"context"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
)

// isReading reports whether a stage is one of those that store the texts.
func isReading(stage string) bool { return stage == readStage || stage == rereadStage }

// readTasks names those of the inputs or of the pool, which come after them.
func (j *Job) readTasks(inPool bool) corpus.Tasks {
	var parts, splits int
	if inPool {
		parts, splits = j.Inputs.Parts(), j.Inputs.Splits()
	}
	return corpus.Tasks{
		Read:   func(part int) work.Task { return work.Task{Stage: readStage, Index: parts + part} },
		Reread: func(split int) work.Task { return work.Task{Stage: rereadStage, Index: splits + split} },
	}
}

// read is a task of either stage.
func (t *task) read(ctx context.Context) (err error) {
	listing, index, own := t.Inputs, t.Index, t.Inputs.Parts()
	if t.Stage == rereadStage {
		own = t.Inputs.Splits()
	}
	inPool := index >= own
	if inPool {
		listing, index = t.Pool, index-own
	} else if t.Tests != nil {
		listing, err = t.searchingInputs(ctx)
	}
	switch {
	case err != nil:
		return err
	case t.Stage == rereadStage:
		return listing.StoreAgain(ctx, t.Room, t.readTasks(inPool), index, t.out)
	}
	return listing.Store(ctx, t.Room, index, t.out)
}
