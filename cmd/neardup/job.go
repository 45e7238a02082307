package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/staged"
)

// job is a command that reads records and runs the engine on them.
type job struct {
	options     engine.Options
	reading     corpus.Options
	poolPaths   []string
	poolReading corpus.Options
	rules       rulesFile
	summary     string // path
	staging

	start              time.Time
	inputs, poolInputs *corpus.Inputs
	records, pool      *corpus.Corpus // pool is nil without --against
	loaded, loadedPool *corpus.Loaded // the same, if they are in memory
	stored, storedPool *corpus.Stored // or else
	notes              []string       // on how both were read
	readTime           time.Duration
	cutShort           []string // pipes that their readers closed
}

func (j *job) addFlags(cmd *cobra.Command) {
	addMatchFlags(cmd.Flags(), &j.options)
	addInputFlags(cmd.Flags(), &j.reading)
	addSearchFlags(cmd.Flags(), &j.options)
}

// addRunFlags adds the flags that dedup and pairs have in common.
func (j *job) addRunFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&j.summary, "summary", "", "write counts, settings and timings to the JSON `FILE`")
	j.addFlags(cmd)
	cmd.Flags().BoolVar(&j.options.Audit, "audit", false, "measure the recall, by an exact search for a sample of the records")
	addPoolFlags(cmd.Flags(), &j.poolPaths, &j.poolReading)
	j.staging.addFlags(cmd.Flags())
}

func needsInput(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name a file or folder to read, or - for standard input")
	}
	return nil
}

// find checks the options and the inputs, before any work.
func (j *job) find(paths []string) (err error) {
	j.start = time.Now()
	if err := j.options.Validate(); err != nil {
		return err
	}
	if err := j.check(j.options.Method); err != nil {
		return err
	}
	j.reading.Threads, j.reading.Stdin, j.reading.NameFiles = cmp.Or(j.options.Threads, runtime.GOMAXPROCS(0)), os.Stdin, len(j.poolPaths) > 0
	j.reading.OwnSuffixes = []string{".report.csv", companion.DecisionsSuffix, "/" + companion.DecisionsSuffix[1:]}
	j.reading.CompanionSuffix = companion.Suffix
	if !j.reading.Drops { // content only bears on a drop
		j.reading.Agree.None = true
	}
	if j.inputs, err = corpus.Find(paths, j.reading); err != nil || len(j.poolPaths) == 0 {
		return err
	}
	j.poolInputs, err = j.inputs.FindPool(j.poolPaths, j.poolReading)
	return err
}

// read loads the records, or fails with corpus.ErrTooLarge. p may be nil.
func (j *job) read(ctx context.Context, p *progress) (err error) {
	most := j.limit.inMemory() * 3 / 4
	if j.loaded, err = j.inputs.Read(ctx, most); err == nil && j.poolInputs != nil {
		if j.loadedPool, err = j.poolInputs.Read(ctx, max(most-j.loaded.Footprint(), 1)); err == nil {
			j.pool, j.options.Against = j.loadedPool.Corpus, j.loadedPool
		}
	}
	if err == nil {
		j.records = j.loaded.Corpus
		err = j.takeNotes(ctx)
	}
	if j.readTime = time.Since(j.start); err == nil && p != nil && p.logged {
		logf("comparing %s", count(j.records.Len(), "record"))
	}
	return err
}

// readWhole is read for the commands that work in memory only.
func (j *job) readWhole(ctx context.Context, p *progress) error {
	err := j.read(ctx, p)
	if errors.Is(err, corpus.ErrTooLarge) {
		return fmt.Errorf("the input does not fit in the %s of memory here; give this command a part of it", size(int64(j.limit.Limit)))
	}
	return err
}

func (j *job) takeNotes(ctx context.Context) error {
	for _, c := range j.corpora() {
		notes, err := c.Notes(ctx)
		if err != nil {
			return err
		}
		j.notes = append(j.notes, notes...)
	}
	if j.pool != nil {
		if mismatch := j.records.Mismatch(j.pool); mismatch != "" {
			j.notes = append(j.notes, mismatch)
		}
	}
	return nil
}

func (j *job) corpora() []*corpus.Corpus {
	if j.pool == nil {
		return []*corpus.Corpus{j.records}
	}
	return []*corpus.Corpus{j.records, j.pool}
}

func (j *job) poolSize() int {
	if j.pool == nil {
		return 0
	}
	return j.pool.Len()
}

// side returns the records that an index of the engine refers to.
func (j *job) side(against bool) *corpus.Loaded {
	if against {
		return j.loadedPool
	}
	return j.loaded
}

func (j *job) ignored() (patterns []string) {
	for _, pattern := range j.options.Ignore {
		patterns = append(patterns, pattern.String())
	}
	return patterns
}

// prepare checks that the outputs can be written, the summary last, and that
// none is a file that the run reads. The caller must end the set with Abort.
func (a *app) prepare(j *job, paths []string, opts publish.Options) (*publish.Set, error) {
	if opts.Public = j.summary; j.summary != "" {
		paths = append(paths, j.summary)
	}
	const bytesPerOutput, few = 700, 100
	if j.limit.aside = int64(max(len(paths)-few, 0) * bytesPerOutput); j.limit.aside > 0 {
		if err := j.limit.check(staged.LeastRoom+int64(len(j.inputs.Paths()))<<10, "a run with "+count(len(paths), "output")); err != nil {
			return nil, err
		}
	}
	opts.Inputs = slices.DeleteFunc(append(opts.Inputs, a.config), func(path string) bool { return path == "" })
	if opts.Sources = append(opts.Sources, j.inputs.Paths()...); j.poolInputs != nil {
		opts.Sources = append(opts.Sources, j.poolInputs.Paths()...)
	}
	outputs, err := publish.Prepare(paths, opts)
	a.outputs.Store(outputs)
	return outputs, err
}

// commit adds the summary to the outputs and publishes them all.
func (j *job) commit(outputs *publish.Set, s summary) error {
	if j.summary != "" {
		if err := outputs.Write(j.summary, s.write); err != nil {
			return err
		}
	}
	for _, c := range j.corpora() {
		if err := c.Unchanged(); err != nil {
			return err
		}
	}
	j.cutShort = outputs.CutShort()
	return outputs.Commit()
}
