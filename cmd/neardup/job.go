package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/publish"
)

// job is a command that reads records and runs the engine on them.
type job struct {
	options engine.Options
	reading corpus.Options
	summary string // path

	start    time.Time
	inputs   *corpus.Inputs
	records  *corpus.Corpus
	readTime time.Duration
}

func (j *job) addFlags(cmd *cobra.Command) {
	addMatchFlags(cmd.Flags(), &j.options)
	addInputFlags(cmd.Flags(), &j.reading)
	addSearchFlags(cmd.Flags(), &j.options)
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
	j.reading.Threads, j.reading.Stdin = cmp.Or(j.options.Threads, runtime.GOMAXPROCS(0)), os.Stdin
	j.inputs, err = corpus.Find(paths, j.reading)
	return err
}

func (j *job) read(ctx context.Context) (err error) {
	j.records, err = j.inputs.Read(ctx)
	j.readTime = time.Since(j.start)
	return err
}

// prepare checks that the outputs can be written, the summary last. The caller
// must end the set with Abort.
func (a *app) prepare(j *job, paths []string, folder string) (*publish.Set, error) {
	if j.summary != "" {
		paths = append(paths, j.summary)
	}
	outputs, err := publish.Prepare(paths, publish.Options{Inputs: j.inputs.Paths(), Folder: folder})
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
	if err := j.records.Unchanged(); err != nil {
		return err
	}
	return outputs.Commit()
}

// addRunFlags adds the flags that dedup and pairs have in common.
func addRunFlags(cmd *cobra.Command, j *job) {
	cmd.Flags().StringVar(&j.summary, "summary", "", "write counts and settings to the JSON `FILE`")
	j.addFlags(cmd)
	cmd.Flags().BoolVar(&j.options.Audit, "audit", false, "measure the recall, by an exact search for a sample of the records")
}
