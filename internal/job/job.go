// Package job runs neardup from files to files. It checks the outputs, reads the
// records, searches them in memory or else on disk, and publishes all outputs at
// once. It prints nothing: its caller hears of Events, and gets a Result.
package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/report/companion"
)

// Spec is what every job is told. The zero value of a field is its default.
type Spec struct {
	Inputs  []string // files and folders, or "-"
	Reading corpus.Options
	// Against is the files of the pool, whose records always win.
	Against        []string
	AgainstReading corpus.Options
	Options        engine.Options

	Summary string // the path of a JSON file to write
	Version string // of the program, for the summary
	Config  string // the path of a file that the caller has read, and that no output may replace

	Memory  *memory.Limit // nil to go by the machine
	WorkDir string        // where the work is kept, so that a stopped job resumes
	Cluster Cluster
	Sbatch  []string // options for Slurm
}

// Result is what a search for duplicates tells its caller.
type Result struct {
	Summary
	Stats engine.Stats
	Run
}

// Run is what every job tells its caller.
type Run struct {
	InputPaths, PoolPaths []string // with the folders expanded
	Notes                 []string // on how the files were read
	CutShort              []string // pipes that their readers closed
	Took                  time.Duration
}

// job is a job under way.
type job struct {
	Spec
	events Events
	limit  limit
	start  time.Time

	inputs, poolInputs *corpus.Inputs // poolInputs is nil without a pool
	records, pool      *corpus.Corpus
	notes              []string
	readTime           time.Duration

	inspect func(*corpus.Corpus) error // may refuse the records ahead of the search
	// countingBytes is what a record takes in the sorters that count groups or uses, which cannot be stopped.
	countingBytes int64
	beside        string       // where a temporary work folder goes; "" for the system's place
	folder        *work.Folder // nil while the job is in memory

	coordinator *disk.Coordinator // likewise
}

// startJob checks the options, and fills in how every job reads its files.
func startJob(spec Spec, events Events) (*job, error) {
	j := &job{Spec: spec, events: events, limit: limitOf(spec.Memory), start: time.Now()}
	if err := j.Options.Validate(); err != nil {
		return nil, err
	}
	if err := j.checkCluster(); err != nil {
		return nil, err
	}
	_, j.Reading.Threads = pipeline.Spec{Threads: j.Options.Threads}.Machine()
	j.Reading.Stdin = os.Stdin
	j.Reading.OwnSuffixes = []string{reportSuffix, companion.DecisionsSuffix, "/" + companion.DecisionsSuffix[1:]}
	j.Reading.CompanionSuffix = companion.Suffix
	return j, nil
}

// newJob checks the options and finds the inputs, before any work.
func newJob(spec Spec, events Events) (*job, error) {
	j, err := startJob(spec, events)
	if err != nil {
		return nil, err
	}
	j.Reading.NameFiles = len(j.Against) > 0 && !j.Reading.EveryField // test items have a column of their own

	if !j.Reading.Drops { // content only bears on a drop
		j.Reading.Agree.None = true
	}
	j.inputs, err = corpus.Find(j.Inputs, j.Reading)
	switch {
	case err != nil || len(j.Against) == 0:
	case j.Reading.EveryField:
		j.poolInputs, err = j.inputs.FindTests(j.Against, j.AgainstReading)
	default:
		j.poolInputs, err = j.inputs.FindPool(j.Against, j.AgainstReading)
	}
	return j, err
}

// search runs the engine in memory if it can, and else as tasks on disk.
func (j *job) search(ctx context.Context, tasks *disk.Job, inMemory searchInMemory) (result, error) {
	// A killed job leaves its texts behind, and the next one that needs the disk may never come.
	work.Sweep(j.temporaryParent())
	j.events.Searching(j.inputs.Paths())
	defer j.events.Searched()
	if j.WorkDir == "" && !j.prefersDisk() {
		found, err := j.tryInMemory(ctx, inMemory)
		if !errors.Is(err, corpus.ErrTooLarge) {
			return found, err
		}
		if j.Options.Method == engine.Reference {
			return nil, fmt.Errorf("%s reference holds everything in memory, and needs more than %s; "+
				"use another method, or a part of the input", option.Method, j.limit)
		}
		j.records, j.pool, j.notes = nil, nil, nil
		debug.FreeOSMemory()
	}
	found, err := j.runOnDisk(ctx, tasks)
	return found, j.limit.explain(err)
}

func (j *job) takeNotes(ctx context.Context) error {
	for _, c := range j.corpora() {
		notes, err := c.Notes(ctx)
		if err != nil {
			return err
		}
		j.notes = append(j.notes, notes...)
	}
	if j.pool == nil || j.Reading.EveryField {
		return nil
	}
	if mismatch := j.records.Mismatch(j.pool); mismatch != "" {
		j.notes = append(j.notes, mismatch)
	}
	return nil
}

func (j *job) corpora() []*corpus.Corpus {
	if j.pool == nil {
		return []*corpus.Corpus{j.records}
	}
	return []*corpus.Corpus{j.records, j.pool}
}

func (j *job) poolPaths() []string {
	if j.poolInputs == nil {
		return nil
	}
	return j.poolInputs.Paths()
}

func (j *job) ignored() (patterns []string) {
	for _, pattern := range j.Options.Ignore {
		patterns = append(patterns, pattern.String())
	}
	return patterns
}

// prepare checks that the outputs can be written, the summary last, and that
// none is a file that the job reads. The caller must end the set with Abort.
func (j *job) prepare(paths []string, opts publish.Options) (*publish.Set, error) {
	opts.Public = j.Summary
	if j.Summary != "" {
		paths = append(paths, j.Summary)
	}
	if err := j.limit.setAsideForOutputs(len(paths), len(j.inputs.Paths())); err != nil {
		return nil, err
	}
	opts.Inputs = slices.DeleteFunc(append(opts.Inputs, j.Config), func(path string) bool { return path == "" })
	opts.Sources = slices.Concat(opts.Sources, j.inputs.Paths(), j.poolPaths())
	outputs, err := publish.Prepare(paths, opts)
	if err == nil {
		j.events.OnInterrupt(outputs.Abort)
	}
	return outputs, err
}

// commit adds the summary to the outputs and publishes them all.
func (j *job) commit(outputs *publish.Set, summary any) (Run, error) {
	if j.Summary != "" {
		if err := outputs.Write(j.Summary, func(w io.Writer) error { return writeSummary(w, summary) }); err != nil {
			return Run{}, err
		}
	}
	for _, c := range j.corpora() {
		if err := c.Unchanged(); err != nil {
			return Run{}, err
		}
	}
	result := Run{
		InputPaths: j.inputs.Paths(),
		PoolPaths:  j.poolPaths(),
		Notes:      j.notes,
		CutShort:   outputs.CutShort(),
	}
	err := outputs.Commit()
	result.Took = time.Since(j.start)
	return result, err
}
