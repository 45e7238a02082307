package slurm

import (
	"context"
	"os"
	"time"

	"github.com/neardup/neardup/internal/base/work"
)

const (
	// visibilityLimit is how long a result may take to show on this machine. NFS
	// caches a folder for up to a minute by default.
	visibilityLimit = 90 * time.Second
	// quietWait is how long a stage may wait before the user is told why.
	quietWait = 5 * time.Second
)

// attempt is one task in one round.
type attempt struct {
	task work.Task
	job  string
	done bool
	status
}

// stageWatch is what is known of the stage that a round has reached.
type stageWatch struct {
	attempts []attempt
	// lastRunning and lastQueued are when any of its jobs was last seen so.
	lastRunning, lastQueued time.Time
	reasonsTold             map[string]bool
}

func watch(arrays []array) *stageWatch {
	w := &stageWatch{lastRunning: time.Now(), lastQueued: time.Now(), reasonsTold: map[string]bool{}}
	for _, a := range arrays {
		for _, t := range a.tasks {
			w.attempts = append(w.attempts, attempt{task: t, job: a.jobOf(t)})
		}
	}
	return w
}

// follow returns when the round is over: all its stages have succeeded, or one
// has not. The error is nil if another round may finish the work.
func (c *coordinator) follow(ctx context.Context, stages [][]array) error {
	start, w := time.Now(), watch(stages[0])
	for {
		if err := pause(ctx, start); err != nil {
			return err
		}
		q, err := c.queue(ctx)
		if err != nil {
			return err
		}
		if c.redoAsked(q, stages) {
			return ErrRedo
		}
		for c.update(w, q) {
			stages = stages[1:]
			if len(stages) == 0 || !w.succeeded() {
				return c.countFailures(w.attempts)
			}
			w = watch(stages[0])
		}
		c.explainWait(w)
	}
}

func (c *coordinator) redoAsked(q queue, stages [][]array) bool {
	for _, arrays := range stages {
		for _, a := range watch(arrays).attempts {
			if q[a.job].exitCode == RedoStatus {
				return true
			}
		}
	}
	_, err := os.Stat(c.redoPath())
	return err == nil
}

// update reports progress, and whether nothing more will come of the stage.
func (c *coordinator) update(w *stageWatch, q queue) (over bool) {
	done, queued, unseen := 0, false, false
	for i := range w.attempts {
		a := &w.attempts[i]
		if s, known := q[a.job]; known || a.queued() {
			a.status = s
		}
		a.done = a.done || c.Done(a.task)
		if a.done {
			done++
		}
		queued = queued || a.queued() && !a.stuck()
		unseen = unseen || a.succeeded() && !a.done
		if a.state == "RUNNING" {
			w.lastRunning = time.Now()
		}
	}
	c.Progress(w.attempts[0].task.Stage, done, len(w.attempts))
	if queued {
		w.lastQueued = time.Now()
	}
	return !queued && (!unseen || time.Since(w.lastQueued) > visibilityLimit)
}

// succeeded reports whether the next stage can run. A job that is killed after
// it has left its result still makes Slurm drop the jobs that depend on it.
func (w *stageWatch) succeeded() bool {
	for _, a := range w.attempts {
		if !a.done || a.state != "" && !a.succeeded() {
			return false
		}
	}
	return true
}

func (c *coordinator) explainWait(w *stageWatch) {
	if time.Since(w.lastRunning) < quietWait {
		return
	}
	for _, a := range w.attempts {
		if a.state == "PENDING" && a.reason != "None" && a.reason != "Dependency" && !w.reasonsTold[a.reason] {
			w.reasonsTold[a.reason] = true
			c.Say("Job %s waits; Slurm's reason is: %s.", a.job, a.reason)
		}
	}
}
