package staged

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/work"
)

// Leader is the process that starts a job, sees its tasks done and reads the result.
type Leader struct {
	Worker
	Progress func(stage string, done, of int)
	times    []engine.Stage
}

// Scheduler has tasks done, stage by stage.
type Scheduler func(ctx context.Context, pending [][]work.Task) error

// ErrRedo is a Scheduler's error for a task that met a damaged piece.
var ErrRedo = errors.New("a piece of the work was damaged again and again; check the work folder's disk")

// Begin puts the job in the folder. It returns how many tasks an earlier run has
// finished, and whether one with other inputs or settings had left any.
func (l *Leader) Begin(decisions []engine.Decision) (done int, stale bool, err error) {
	folder := l.Room.Folder
	m, err := l.manifest(decisions)
	if err != nil {
		return 0, false, err
	}
	if stale, err = folder.Begin(m); err != nil {
		return 0, false, err
	}
	held, _ := decisionBytes(decisions)
	l.decisions, l.Room.Bytes = decisions, l.Room.Bytes-held
	for _, stage := range folder.Stages {
		for i := range stage.Tasks {
			t := work.Task{Stage: stage.Name, Index: i}
			// The leader's own reads come too late for a task to be redone.
			if ownReads := t.Stage == readStage || t.Stage == judgeStage || l.Pairs && (t.Stage == verifyStage || t.Stage == collapseStage); ownReads && folder.Done(t) {
				check(folder, t)
			}
		}
		done += stage.Tasks
	}
	return done - len(slices.Concat(folder.Pending()...)), stale, nil
}

// check reads a whole piece, which deletes it if it is damaged.
func check(folder *work.Folder, t work.Task) {
	if piece, err := folder.Open(t, nil); err == nil {
		_, _ = io.Copy(io.Discard, io.NewSectionReader(piece, 0, piece.Size()))
	}
}

// Finish has the pending tasks done, and again those whose pieces prove damaged.
func (l *Leader) Finish(ctx context.Context, schedule Scheduler) (result *Result, err error) {
	const mostRounds = 100
	folder, redone := l.Room.Folder, map[work.Task]int{}
	for range mostRounds {
		if err := storeDecisions(folder, l.decisions); err != nil {
			return nil, err
		}
		if pending := folder.Pending(); len(pending) > 0 {
			if redone[pending[0][0]]++; redone[pending[0][0]] > 8 {
				break
			}
			err = schedule(ctx, pending)
		}
		if err == nil {
			result, err = l.result()
		}
		if damaged, ok := errors.AsType[*work.DamagedError](err); ok {
			folder.Discard(damaged.Task)
		} else if !errors.Is(err, ErrRedo) {
			return result, err
		}
		err = nil
	}
	return nil, ErrRedo
}

// Here is the Scheduler that runs the tasks in this process.
func (l *Leader) Here(ctx context.Context, pending [][]work.Task) error {
	for _, tasks := range pending {
		// Several tasks at once fill the gaps in which one has work for a single
		// thread. The join and the crowd are quicker for having all the memory.
		const roomPerLane = 48 << 20
		lanes := max(min(l.Room.Threads, l.Room.Bytes/roomPerLane, len(tasks)), 1)
		if stage := tasks[0].Stage; stage == joinStage || stage == crowdStage {
			lanes = 1
		}
		start := time.Now()
		err := l.runStage(ctx, tasks, lanes)
		if lanes > 1 && errors.As(err, new(*memory.ShortageError)) {
			err = l.runStage(ctx, tasks, 1)
		}
		if err != nil {
			return err
		}
		l.times = append(l.times, engine.Stage{Name: tasks[0].Stage, Time: time.Since(start)})
	}
	return nil
}

func (l *Leader) runStage(ctx context.Context, tasks []work.Task, lanes int) error {
	w, stage := l.Worker, tasks[0].Stage
	w.Room.Bytes, w.Room.Threads = w.Room.Bytes/lanes, min(w.Room.Threads, 2*w.Room.Threads/lanes)
	var done atomic.Int64
	done.Store(int64(l.tasksOf(stage) - len(tasks)))
	l.Progress(stage, int(done.Load()), l.tasksOf(stage))
	return parallel.Each(ctx, lanes, len(tasks), func(_, i int) error {
		err := w.Run(ctx, tasks[i])
		l.Progress(stage, int(done.Add(1)), l.tasksOf(stage))
		return err
	})
}
