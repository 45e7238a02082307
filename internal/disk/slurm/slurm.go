// Package slurm runs the stages of a job as dependent Slurm job arrays.
//
// The work proceeds in rounds. A round submits all that is not done, and follows
// it until a stage ends with a task undone, for whatever reason. What is left is
// cancelled then, and submitted again. So a crash, a lost node, a time limit and
// an scancel all take one path, and none needs the task's help.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/work"
)

// RedoStatus is the exit status of a task that found a piece missing or damaged.
const RedoStatus = 75

// ErrRedo says that a task ended with RedoStatus. More tasks are pending than
// Run was given, so the caller must list them anew.
var ErrRedo = errors.New("a task needs a result that is missing or damaged")

// Job is the tasks to run, and how. Its functions are called one at a time.
type Job struct {
	// Command is the program's absolute path and its leading arguments. A task's
	// stage and index follow them.
	Command []string
	// Stages holds the pending tasks, stage by stage and by rising index.
	Stages [][]work.Task
	// Logs is a private folder that all nodes see. One job at a time may use it.
	Logs string
	// Options are passed to sbatch, one argument each.
	Options []string
	// Done reports whether a task's result is in the work folder.
	Done func(work.Task) bool
	// Progress is told how many of the running stage's pending tasks are done.
	Progress func(stage string, done, of int)
	// Say takes a line for the user.
	Say func(format string, args ...any)
}

// Check reports whether Slurm's commands are installed.
func Check() error {
	for _, program := range []string{"sbatch", "squeue", "scancel", "scontrol"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s slurm needs %s, which is not on the PATH; run this where you submit jobs",
				option.Cluster, program)
		}
	}
	return nil
}

// Run returns when all tasks are done, one keeps failing, or ctx ends. It leaves
// no job behind, and first cancels any that a killed coordinator has left.
func Run(ctx context.Context, j Job) error {
	if err := CheckOptions(j.Options); err != nil {
		return err
	}
	c, err := newCoordinator(j)
	if err != nil {
		return err
	}
	err = c.run(ctx)
	if c.submitted {
		c.cancelOnExit(ctx)
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// coordinator is the state of one Run.
type coordinator struct {
	Job
	// name is that of all our Slurm jobs. It stands for the folder of the logs, so
	// a later coordinator finds them even if we die before sbatch has told us an id.
	name      string
	submitted bool
	failures  map[work.Task]int
}

func newCoordinator(j Job) (_ *coordinator, err error) {
	j.Logs, err = filepath.Abs(j.Logs)
	if err != nil {
		return nil, err
	}
	j.Logs, err = filepath.EvalSymlinks(j.Logs)
	if err != nil {
		return nil, err
	}
	c := &coordinator{
		Job:      j,
		name:     fmt.Sprintf("neardup-%016x", xxhash.Sum64String(j.Logs)),
		failures: map[work.Task]int{},
	}
	return c, os.WriteFile(c.scriptPath(), script, 0o600)
}

func (c *coordinator) run(ctx context.Context) error {
	limit, err := arrayLimit(ctx)
	if err != nil {
		return err
	}
	if left, err := c.clearQueue(ctx); err != nil {
		return err
	} else if left {
		c.Say("Cancelled the Slurm jobs that an earlier run had left.")
	}
	if err := os.Remove(c.redoPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	for pending := c.pending(); len(pending) > 0; pending = c.pending() {
		stages, err := c.submit(ctx, pending, limit)
		if err != nil {
			return err
		}
		err = c.follow(ctx, stages)
		if err != nil && !errors.Is(err, ErrRedo) {
			return err
		}
		// A task of this round must not finish after the next has been planned.
		if _, uncleared := c.clearQueue(ctx); err != nil || uncleared != nil {
			return errors.Join(err, uncleared)
		}
	}
	return nil
}

func (c *coordinator) pending() (stages [][]work.Task) {
	for _, tasks := range c.Stages {
		tasks = slices.DeleteFunc(slices.Clone(tasks), c.Done)
		if len(tasks) > 0 {
			stages = append(stages, tasks)
		}
	}
	return stages
}
