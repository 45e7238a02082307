package job

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/pipeline"
)

// RunTask does one task of the job in spec.WorkDir, and returns on how many threads.
// Of the rest of the spec it takes only the memory, the kernel and the threads.
func RunTask(ctx context.Context, spec Spec, task work.Task) (threads int, err error) {
	if err := spec.Options.Validate(); err != nil {
		return 0, err
	}
	dir, err := filepath.Abs(spec.WorkDir)
	if err != nil {
		return 0, err
	}
	folder, err := work.Attach(dir)
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	tasks, err := enterJob(folder, task)
	if err != nil {
		return 0, err
	}

	limit := limitOf(spec.Memory)
	grantedThreads, granted := slurmGrant()
	if granted > 0 && granted < limit.Limit {
		limit.Limit, limit.source = granted, fromSlurm
	}
	if err := limit.check(tasks.Needs(nil), "this task"); err != nil {
		return 0, err
	}
	limit.Enforce()
	_, threads = pipeline.Spec{Threads: cmp.Or(spec.Options.Threads, grantedThreads)}.Machine()
	room := spill.Room{Folder: folder, Bytes: limit.room(), Threads: threads}
	worker := disk.Worker{Job: tasks, Kernel: spec.Options.Kernel, Room: room}
	return threads, limit.explain(worker.Run(ctx, task))
}

// enterJob returns the job of a folder, and changes to the directory that it was started in.
func enterJob(folder *work.Folder, task work.Task) (*disk.Job, error) {
	if !folder.Has(task) && (task.Stage != disk.WriteStage || task.Index < 0) {
		var stages []string
		for _, stage := range folder.Stages {
			stages = append(stages, fmt.Sprint(stage.Name, " ", stage.Tasks))
		}
		return nil, option.Errorf(
			"the job has no task %s %d; indexes start at 0, and its stages have so many tasks: %s",
			task.Stage, task.Index, strings.Join(stages, ", "))
	}
	program, err := programID()
	if err != nil {
		return nil, err
	}
	tasks, err := disk.JobIn(folder, program)
	if err != nil {
		return nil, err
	}
	return tasks, os.Chdir(tasks.Directory)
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
