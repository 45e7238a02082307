package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/pipeline"
)

// runOnDisk puts the job in a work folder, and has its tasks done.
func (j *job) runOnDisk(ctx context.Context, tasks *disk.Job) (result, error) {
	if slices.Contains(j.inputs.Paths(), "-") { // what it needs shows only once it is used up
		if err := j.limit.check(disk.LeastRoom, "this run"); err != nil {
			return nil, err
		}
	}
	max(j.limit.Limit, memory.LimitFor(disk.LeastRoom)).Enforce()
	if err := j.claimFolder(); err != nil {
		return nil, err
	}
	if err := j.describe(ctx, tasks); err != nil {
		return nil, err
	}
	if err := j.limit.check(tasks.Needs(j.Options.Decisions), "this run"); err != nil {
		return nil, err
	}
	room := spill.Room{Folder: j.folder, Bytes: j.limit.room(), Threads: j.Reading.Threads}
	coordinator := &disk.Coordinator{
		Worker:   disk.Worker{Job: tasks, Kernel: j.Options.Kernel, Room: room},
		Progress: j.tellTasks,
		Inspect:  j.inspect,
	}
	j.coordinator = coordinator
	finished, stale, err := coordinator.Begin(j.Options.Decisions)
	if err != nil {
		return nil, err
	}
	j.events.OnDisk(Folder{
		Path: j.folder.Dir(), Limit: int64(j.limit.Limit), Finished: finished, Stale: stale,
		IsUsual: tasks.Tests != nil || j.prefersDisk(),
	})

	schedule := coordinator.Here
	switch j.Cluster {
	case ByHand:
		return nil, &PreparedError{Folder: j.folder.Dir(), Stages: j.folder.Stages}
	case Slurm:
		schedule = func(ctx context.Context, pending [][]work.Task) error {
			return j.runOnSlurm(ctx, pending, coordinator.Tell)
		}
	}
	stored, err := coordinator.Finish(ctx, schedule)
	if err != nil {
		return nil, err
	}
	j.records = stored.Inputs.Corpus
	if stored.Pool != nil {
		j.pool = stored.Pool.Corpus
	}
	j.readTime = 0 // the stages include it
	const perThread = 8 << 20
	_, longest := j.records.Lengths()
	fileRoom := int64(room.Threads) * (perThread + source.RecordCopies*int64(longest) + tasks.Inputs.Needs())
	return &onDisk{Result: stored, whole: coordinator.Room, fileRoom: fileRoom}, j.takeNotes(ctx)
}

// prefersDisk is for many long documents, which take little longer on disk and a tenth of the memory.
// A job without an output folder is left alone, since its temporary one may be small.
func (j *job) prefersDisk() bool {
	const leastBytes, leastPerRecord = 1 << 30, 1 << 10
	return j.Memory == nil && j.beside != "" && j.Options.Method != engine.Reference &&
		j.inputs.Size() >= leastBytes && j.inputs.LineLength() >= leastPerRecord
}

// tellTasks gives the progress by the tasks of a stage.
func (j *job) tellTasks(stage string, done, of int) {
	stages := j.folder.Stages
	before := slices.IndexFunc(stages, func(s work.Stage) bool { return s.Name == stage })
	j.events.Progress(stage, (float64(before)+float64(done)/float64(max(of, 1)))/float64(len(stages)))
}

func (j *job) claimFolder() (err error) {
	if j.WorkDir != "" {
		j.folder, err = work.Claim(j.WorkDir)
		return err
	}
	j.folder, err = work.Temporary(j.temporaryParent())
	if err == nil {
		j.events.OnInterrupt(func() { _ = j.folder.Remove() })
	}
	return err
}

// temporaryParent is where the job works if it needs the disk and has no WorkDir.
func (j *job) temporaryParent() string {
	parent := cmp.Or(j.beside, os.Getenv("TMPDIR"))
	if parent != "" {
		return parent
	}
	info, err := os.Stat("/var/tmp") // /tmp is often in memory
	if err == nil && info.IsDir() {
		return "/var/tmp"
	}
	return os.TempDir()
}

// releaseFolder removes the work folder, unless a later run can resume from it.
func (j *job) releaseFolder(failure error) {
	if j.folder == nil {
		return
	}
	finished := failure == nil || errors.As(failure, new(*TooManyDroppedError))
	if !finished && j.WorkDir != "" && !j.folder.IsBlank() {
		j.folder.Close()
		return
	}
	if err := j.folder.Remove(); err != nil {
		j.events.Warning(fmt.Errorf("cannot clean up the work folder: %w", err))
	}
}

// describe fills in what the tasks have to know.
func (j *job) describe(ctx context.Context, tasks *disk.Job) (err error) {
	tasks.Spec = pipeline.Spec(j.Options)
	tasks.Inputs, err = j.inputs.Spool(ctx, j.folder, 0)
	if err != nil {
		return err
	}
	if j.poolInputs != nil && tasks.Tests == nil {
		tasks.Pool, err = j.poolInputs.Spool(ctx, j.folder, len(j.inputs.Paths()))
		if err != nil {
			return err
		}
	}
	tasks.Directory, err = os.Getwd()
	if err != nil {
		return err
	}
	tasks.Program, err = programID()
	return err
}

// programID tells even builds of one version apart, since pieces have no stable format.
func programID() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, program)
	return fmt.Sprintf("%x", hash.Sum64()), err
}
