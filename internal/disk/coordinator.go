package disk

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/pipeline"
)

// Coordinator is the process that starts a job, sees its tasks done and reads the result.
type Coordinator struct {
	Worker
	Progress func(stage string, done, of int)
	// Inspect, unless nil, may refuse the records, as soon as they are read.
	Inspect func(inputs *corpus.Corpus) error

	mu        sync.Mutex
	stopwatch pipeline.Stopwatch
}

// Tell is for the Scheduler to say how far it is. It also times the stages.
func (c *Coordinator) Tell(stage string, done, of int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopwatch.Begin(stage)
	if stage != "" {
		c.Progress(stage, done, of)
	}
}

// Scheduler has tasks done, stage by stage.
type Scheduler func(ctx context.Context, pending [][]work.Task) error

// ErrRedo is a Scheduler's error for a task that met a damaged piece.
var ErrRedo = errors.New("a piece of the work was damaged again and again; check the work folder's disk")

// Begin puts the job in the folder. It returns how many tasks an earlier run has
// finished, and whether one with other inputs or settings had left any.
func (c *Coordinator) Begin(decisions []engine.Decision) (done int, stale bool, err error) {
	folder := c.Room.Folder
	m, err := c.manifest(decisions)
	if err != nil {
		return 0, false, err
	}
	stale, err = folder.Begin(m)
	if err != nil {
		return 0, false, err
	}
	held, _ := decisionBytes(decisions)
	c.decisions, c.Room.Bytes = decisions, c.Room.Bytes-held
	if err := c.storeForTasks(); err != nil {
		return 0, false, err
	}
	for _, stage := range folder.Stages {
		for i := range stage.Tasks {
			t := work.Task{Stage: stage.Name, Index: i}
			// The coordinator's own reads come too late for a task to be redone.
			hasPairs := c.Pairs && (t.Stage == verifyStage || t.Stage == collapseStage)
			if (isReading(t.Stage) || t.Stage == judgeStage || hasPairs) && folder.Done(t) {
				check(folder, t)
			}
		}
		done += stage.Tasks
	}
	return done - len(slices.Concat(folder.Pending()...)), stale, nil
}

// storeForTasks leaves in the folder what is too large for the manifest.
func (c *Coordinator) storeForTasks() error {
	if c.Tests != nil {
		return c.Tests.store(c.Room.Folder)
	}
	return storeDecisions(c.Room.Folder, c.decisions)
}

// check reads a whole piece, which deletes it if it is damaged.
func check(folder *work.Folder, t work.Task) {
	if piece, err := folder.Open(t, nil); err == nil {
		_, _ = io.Copy(io.Discard, io.NewSectionReader(piece, 0, piece.Size()))
	}
}

// Finish has the pending tasks done, and again those whose pieces prove damaged.
func (c *Coordinator) Finish(ctx context.Context, schedule Scheduler) (result *Result, err error) {
	const mostStarts = 8 // from one task
	folder, starts := c.Room.Folder, map[work.Task]int{}
	for {
		pending := folder.Pending()
		if len(pending) > 0 {
			starts[pending[0][0]]++
			if starts[pending[0][0]] > mostStarts {
				return nil, ErrRedo
			}
		}
		err = c.schedule(ctx, schedule, pending)
		if err == nil {
			result, err = c.result()
		}
		if shortage, ok := errors.AsType[*memory.ShortageError](err); ok {
			held, _ := decisionBytes(c.decisions)
			shortage.Bytes += int64(held)
		}
		if damaged, ok := errors.AsType[*work.DamagedError](err); ok {
			folder.Discard(damaged.Task)
		} else if !errors.Is(err, ErrRedo) {
			return result, err
		}
		if err = c.storeForTasks(); err != nil { // that may be what was damaged
			return nil, err
		}
	}
}

func (c *Coordinator) schedule(ctx context.Context, schedule Scheduler, pending [][]work.Task) error {
	defer c.Tell("", 0, 0)
	for len(pending) > 0 && isReading(pending[0][0].Stage) && c.Inspect != nil {
		if err := schedule(ctx, pending[:1]); err != nil {
			return err
		}
		pending = pending[1:]
	}
	if c.Inspect != nil {
		texts, err := c.openTexts(readStage)
		if err == nil {
			err = c.Inspect(texts.inputs.Corpus)
		}
		if err != nil {
			return err
		}
	}
	if len(pending) == 0 {
		return nil
	}
	return schedule(ctx, pending)
}

// Here is the Scheduler that runs the tasks in this process.
func (c *Coordinator) Here(ctx context.Context, pending [][]work.Task) error {
	for _, tasks := range pending {
		// Several tasks at once fill the gaps in which one has work for a single
		// thread. The join is quicker for having all the memory, and most prefix tasks are empty.
		const roomPerLane = 48 << 20
		lanes := max(min(c.Room.Threads, c.Room.Bytes/roomPerLane, len(tasks)), 1)
		if stage := tasks[0].Stage; stage == joinStage || stage == prefixStage {
			lanes = 1
		}
		err := c.runStage(ctx, tasks, lanes)
		if lanes > 1 && errors.As(err, new(*memory.ShortageError)) {
			err = c.runStage(ctx, tasks, 1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Coordinator) runStage(ctx context.Context, tasks []work.Task, lanes int) error {
	w, stage := c.Worker, tasks[0].Stage
	w.Room.Bytes, w.Room.Threads = w.Room.Bytes/lanes, (w.Room.Threads+lanes-1)/lanes
	w.stageTexts = sync.OnceValues(func() (*texts, error) { return w.openTexts(stage) })
	var done atomic.Int64
	done.Store(int64(c.tasksOf(stage) - len(tasks)))
	c.Tell(stage, int(done.Load()), c.tasksOf(stage))
	return parallel.Each(ctx, lanes, len(tasks), func(_, i int) error {
		err := w.Run(ctx, tasks[i])
		c.Tell(stage, int(done.Add(1)), c.tasksOf(stage))
		return err
	})
}
