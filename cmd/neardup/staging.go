package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/spf13/pflag"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/slurm"
	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/staged"
	"github.com/neardup/neardup/internal/work"
)

// staging is how a job runs as tasks, if it does.
type staging struct {
	limit            memoryLimit
	workDir, cluster string
	sbatch           []string

	inspect func(*corpus.Corpus) error // may refuse the records ahead of the work
	beside  string                     // a folder for a temporary work folder; "" for the system's
	folder  *work.Folder               // nil while the run is in memory
	room    spill.Room                 // for writing the outputs
	toWrite int64                      // the most of it that one file of records takes
}

func (s *staging) addFlags(flags *pflag.FlagSet) {
	s.limit.addFlag(flags)
	flags.StringVar(&s.workDir, "work-dir", "", "keep the work in `DIR`, so that a stopped run resumes (default: in memory, or else beside the output)")
	flags.Var(choice(func(name string) { s.cluster = name }, onSlurm, byHand), "cluster", "run the tasks on Slurm, or list them for another scheduler; needs --work-dir")
	flags.StringArrayVar(&s.sbatch, "sbatch", nil, "pass `OPTION` to sbatch, as in --sbatch=--partition=long; may be repeated")
}

func (s *staging) check(method engine.Method) error {
	switch {
	case s.cluster != "" && s.workDir == "":
		return usagef("--cluster needs --work-dir, a folder that all nodes share")
	case s.workDir != "" && method == engine.Reference:
		return usagef("--method reference runs in memory only; leave out --work-dir")
	case s.cluster == onSlurm:
		if err := slurm.CheckOptions(s.sbatch); err != nil {
			return usageError{err}
		}
		if err := slurm.Check(); err != nil {
			return err
		}
	}
	s.limit.settle()
	return nil
}

// runTasks puts the job in a work folder, and has its tasks done.
func (a *app) runTasks(ctx context.Context, j *job, tasks *staged.Job, p *progress) (*staged.Result, error) {
	if slices.Contains(j.inputs.Paths(), "-") { // what it needs shows only once it is used up
		if err := j.limit.check(staged.LeastRoom, "this run"); err != nil {
			return nil, err
		}
	}
	max(j.limit.Limit, memory.LimitFor(staged.LeastRoom)).Enforce()
	if err := a.claimFolder(j); err != nil {
		return nil, err
	}
	if err := j.describe(ctx, tasks); err != nil {
		return nil, err
	}
	if err := j.limit.check(tasks.Needs(j.options.Decisions), "this run"); err != nil {
		return nil, err
	}
	l := &staged.Leader{
		Worker:   staged.Worker{Job: tasks, Kernel: j.options.Kernel, Room: spill.Room{Folder: j.folder, Bytes: j.limit.room(), Threads: j.reading.Threads}},
		Progress: p.setTasks(j.folder), Inspect: j.inspect,
	}
	done, stale, err := l.Begin(j.options.Decisions)
	switch {
	case err != nil:
		return nil, err
	case j.workDir == "":
		say("The run does not fit in %s of memory, so it works in the temporary folder %s.", size(int64(j.limit.Limit)), j.folder.Dir())
	case stale:
		say("Starting afresh: the work in %s was for other inputs, settings or another version.", j.workDir)
	case done > 0:
		say("Resuming: %s in %s finished.", count(done, "task"), j.workDir)
	}

	schedule := l.Here
	switch j.cluster {
	case byHand:
		return nil, listStages(j.folder)
	case onSlurm:
		schedule = func(ctx context.Context, pending [][]work.Task) error { return a.runOnSlurm(ctx, j, pending, l.Tell) }
	}
	result, err := l.Finish(ctx, schedule)
	if err != nil {
		return nil, err
	}
	j.stored, j.storedPool, j.room, j.readTime = result.Inputs, result.Pool, l.Room, 0
	j.records = j.stored.Corpus
	if j.storedPool != nil {
		j.pool = j.storedPool.Corpus
	}
	const perThread, copies = 8 << 20, 5
	_, longest := j.records.Lengths()
	j.toWrite = int64(l.Room.Threads) * (perThread + copies*int64(longest) + tasks.Inputs.Needs())
	return result, j.takeNotes(ctx)
}

func (a *app) claimFolder(j *job) (err error) {
	if j.workDir != "" {
		if j.folder, err = work.Claim(j.workDir); err == nil {
			a.farewell.Store(new(fmt.Sprintf("neardup: interrupted; repeat the command to resume from the work in %s", j.workDir)))
		}
		return err
	}
	j.folder, err = work.Temporary(j.temporaryParent())
	if err == nil {
		a.onInterrupt.Store(new(func() { _ = j.folder.Remove() }))
	}
	return err
}

// temporaryParent is where the run works if it needs the disk and has no --work-dir.
func (s *staging) temporaryParent() string {
	parent := cmp.Or(s.beside, os.Getenv("TMPDIR"))
	if parent != "" {
		return parent
	}
	info, err := os.Stat("/var/tmp") // /tmp is often in memory
	if err == nil && info.IsDir() {
		return "/var/tmp"
	}
	return os.TempDir()
}

// sweep removes the work of killed runs, which holds their texts. Every run does
// so, since the next one that needs the disk may never come.
func (s *staging) sweep() { work.Sweep(s.temporaryParent()) }

// releaseFolder removes the work folder, unless a later run can resume from it.
func (j *job) releaseFolder(failure error) {
	switch {
	case j.folder == nil:
	case failure == nil || errors.Is(failure, errTooManyDropped) || j.workDir == "" || j.folder.IsBlank():
		if err := j.folder.Remove(); err != nil {
			complain(fmt.Sprintf("neardup: cannot clean up the work folder: %v", err))
		}
	default:
		j.folder.Close()
	}
}

func (j *job) describe(ctx context.Context, tasks *staged.Job) (err error) {
	tasks.Options = staged.OptionsOf(j.options, j.rules.text, j.rules.path == noRules)
	if tasks.Inputs, err = j.inputs.Spool(ctx, j.folder, 0); err != nil {
		return err
	}
	if j.poolInputs != nil {
		if tasks.Pool, err = j.poolInputs.Spool(ctx, j.folder, len(j.inputs.Paths())); err != nil {
			return err
		}
	}
	if tasks.Directory, err = os.Getwd(); err == nil {
		tasks.Program, err = programID()
	}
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
	return fmt.Sprintf("%s %x", version(), hash.Sum64()), err
}
