package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/staged"
	"github.com/neardup/neardup/internal/work"
)

func taskCommand() *cobra.Command {
	var (
		limit   memoryLimit
		options engine.Options
	)
	cmd := &cobra.Command{
		Use:   "task WORK-DIR STAGE INDEX",
		Short: "Run one task of a job in a work folder, for a scheduler",
		Long: `Run one task of the job that dedup or pairs has put in WORK-DIR with --cluster.
All tasks of the earlier stages must have finished. A task may be repeated, even
while it runs, and does nothing if it has finished before. It exits with 75 if
the result of an earlier task is missing or damaged.`,
		Example: "  neardup task /shared/work shingle 3",
		Args:    cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			index, err := strconv.Atoi(args[2])
			if err != nil {
				return usagef("the index must be a whole number, not %q", args[2])
			}
			if err := options.Validate(); err != nil {
				return err
			}
			limit.settle()
			return limit.explain(runTask(cmd.Context(), args[0], work.Task{Stage: args[1], Index: index}, &limit, options))
		},
	}
	limit.addFlag(cmd.Flags())
	addMachineFlags(cmd.Flags(), &options)
	return cmd
}

func runTask(ctx context.Context, dir string, task work.Task, limit *memoryLimit, options engine.Options) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	folder, err := work.Attach(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if !folder.Has(task) {
		var stages []string
		for _, stage := range folder.Stages {
			stages = append(stages, fmt.Sprint(stage.Name, " ", stage.Tasks))
		}
		return usagef("the job has no task %s %d; indexes start at 0, and its stages have so many tasks: %s", task.Stage, task.Index, strings.Join(stages, ", "))
	}
	program, err := programID()
	if err != nil {
		return err
	}
	job, err := staged.JobIn(folder, program)
	if err == nil {
		err = os.Chdir(job.Directory)
	}
	if err != nil {
		return err
	}

	threads, granted := slurmGrant()
	if threads = cmp.Or(options.Threads, threads, runtime.GOMAXPROCS(0)); granted > 0 && granted < limit.Limit {
		limit.Limit, limit.source = granted, fromSlurm
	}
	if err := limit.check(job.Needs(nil), "this task"); err != nil {
		return err
	}
	limit.Enforce()
	start := time.Now()
	worker := staged.Worker{Job: job, Kernel: options.Kernel, Room: spill.Room{Folder: folder, Bytes: limit.Room(), Threads: threads}}
	if err := worker.Run(ctx, task); err != nil {
		return err
	}
	logf("task %s %d finished in %s on %s, with a peak of %s", task.Stage, task.Index, duration(time.Since(start)), count(threads, "thread"), mebibytes(memory.Peak()))
	return nil
}

// slurmGrant returns what Slurm has given this task, or zeros.
func slurmGrant() (threads int, limit memory.Limit) {
	number := func(name string) int {
		n, _ := strconv.Atoi(os.Getenv(name))
		return max(n, 0)
	}
	threads = cmp.Or(number("SLURM_CPUS_PER_TASK"), number("SLURM_CPUS_ON_NODE"))
	mebibytes := cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*threads)
	return threads, memory.Limit(mebibytes) << 20
}
