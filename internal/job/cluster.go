package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/disk/slurm"
)

// Cluster says who runs the tasks of a job. The zero value is this process.
type Cluster string

// The other values.
const (
	Slurm  Cluster = "slurm"
	ByHand Cluster = "manual" // the job ends with a PreparedError
)

// PreparedError ends a job whose tasks are left to another scheduler.
type PreparedError struct {
	Folder string
	Stages []work.Stage
}

func (e *PreparedError) Error() string { return "the job is prepared in " + e.Folder }

func (j *job) checkCluster() error {
	switch {
	case j.Cluster != "" && j.WorkDir == "":
		return option.Errorf("%s needs %s, a folder that all nodes share", option.Cluster, option.WorkDir)
	case j.WorkDir != "" && j.Options.Method == engine.Reference:
		return option.Errorf("%s reference runs in memory only; leave out %s", option.Method, option.WorkDir)
	case j.Cluster != Slurm:
		return nil
	}
	if err := slurm.CheckOptions(j.Sbatch); err != nil {
		return &option.UsageError{Err: err}
	}
	return slurm.Check()
}

// taskCommand is the command line that runs a task, up to its stage and index.
func (j *job) taskCommand() ([]string, error) {
	program, programErr := os.Executable()
	dir, dirErr := filepath.Abs(j.WorkDir)
	command := []string{program, "task"}
	if j.Memory != nil {
		command = append(command, fmt.Sprintf("%s=%d", option.Memory, *j.Memory))
	}
	if j.Options.Threads > 0 {
		command = append(command, fmt.Sprintf("%s=%d", option.Threads, j.Options.Threads))
	}
	if j.Options.Kernel != "" {
		command = append(command, fmt.Sprintf("%s=%s", option.Kernel, j.Options.Kernel))
	}
	return append(command, dir), cmp.Or(programErr, dirErr)
}

func (j *job) runOnSlurm(ctx context.Context, pending [][]work.Task, progress func(stage string, done, of int)) error {
	command, commandErr := j.taskCommand()
	logs, logsErr := j.folder.Logs()
	if err := cmp.Or(commandErr, logsErr); err != nil {
		return err
	}
	cancelled := make(chan struct{})
	defer close(cancelled)
	j.events.OnInterrupt(func() {
		select {
		case <-cancelled:
		case <-time.After(30 * time.Second): // the next run cancels what is left
		}
	})
	var lastStage string
	err := slurm.Run(ctx, slurm.Job{
		Command: command,
		Stages:  pending,
		Logs:    logs,
		Options: j.Sbatch,
		Done:    j.folder.Done,
		Say:     j.events.Notice,
		Progress: func(stage string, done, of int) {
			progress(stage, done, of)
			if stage != lastStage {
				j.events.OnSlurm(stage, of)
			}
			lastStage = stage
		},
	})
	if errors.Is(err, slurm.ErrRedo) {
		return disk.ErrRedo
	}
	return err
}
