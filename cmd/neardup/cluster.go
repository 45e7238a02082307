package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/neardup/neardup/internal/slurm"
	"github.com/neardup/neardup/internal/staged"
	"github.com/neardup/neardup/internal/work"
)

// The values of --cluster.
const (
	onSlurm = "slurm"
	byHand  = "manual"
)

// errPrepared ends a run whose tasks are left to another scheduler.
var errPrepared = errors.New("the job is prepared")

func listStages(folder *work.Folder) error {
	for _, stage := range folder.Stages {
		if _, err := fmt.Printf("%s\t%d\n", stage.Name, stage.Tasks); err != nil {
			return err
		}
	}
	say("Wrote no output yet. Stage by stage, run `neardup task %s STAGE INDEX` for each INDEX from 0 to below the count.", folder.Dir())
	say("Then repeat this command without --cluster, to write the outputs.")
	return errPrepared
}

func (a *app) runOnSlurm(ctx context.Context, j *job, pending [][]work.Task, progress func(stage string, done, of int)) error {
	program, programErr := os.Executable()
	dir, dirErr := filepath.Abs(j.workDir)
	logs, err := j.folder.Logs()
	if err = cmp.Or(programErr, dirErr, err); err != nil {
		return err
	}
	command := []string{program, "task"}
	if j.limit.source == fromFlag {
		command = append(command, fmt.Sprint("--memory=", int64(j.limit.Limit)))
	}
	if j.options.Threads > 0 {
		command = append(command, "--threads="+strconv.Itoa(j.options.Threads))
	}
	if j.options.Kernel != "" {
		command = append(command, "--kernel="+string(j.options.Kernel))
	}

	cancelled := make(chan struct{})
	defer close(cancelled)
	a.onInterrupt.Store(new(func() {
		select {
		case <-cancelled:
		case <-time.After(30 * time.Second): // the next run cancels what is left
		}
	}))
	var last string
	err = slurm.Run(ctx, slurm.Job{
		Command: slices.Concat(command, []string{dir}), Stages: pending, Logs: logs, Options: j.sbatch, Done: j.folder.Done, Say: say,
		Progress: func(stage string, done, of int) {
			if progress(stage, done, of); stage != last {
				logf("stage %s: %s on Slurm", stage, count(of, "task"))
			}
			last = stage
		},
	})
	if errors.Is(err, slurm.ErrRedo) {
		return staged.ErrRedo
	}
	return err
}
