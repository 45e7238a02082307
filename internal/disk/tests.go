package disk

import (
	"context"
	"fmt"
	"io"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/contamination"
	"github.com/neardup/neardup/internal/corpus"
)

// Tests makes a job search its inputs for test items. It then has only the stages that read,
// which keep what they find in each record in place of the text.
type Tests struct {
	Options engine.ContainOptions

	// These are at hand in the coordinator. Another process makes them anew from the testsPiece.
	benchmarks []engine.Slice
	set        *engine.TestSet
}

// NewTests is for the coordinator, which has made a test set of the benchmarks.
func NewTests(benchmarks []engine.Slice, opts engine.ContainOptions, set *engine.TestSet) *Tests {
	opts.Threads = 0 // each task has its own
	return &Tests{opts, benchmarks, set}
}

var testsPiece = work.Task{Stage: "tests"}

// pin writes all that the findings depend on.
func (t *Tests) pin(w io.Writer) {
	fmt.Fprintf(w, "%#v", t.Options)
	for _, benchmark := range t.benchmarks {
		fmt.Fprintln(w, len(benchmark))
		for _, item := range benchmark {
			fmt.Fprintln(w, len(item), item)
		}
	}
}

func (t *Tests) store(folder *work.Folder) error {
	folder.Discard(testsPiece)
	w, err := folder.Create(testsPiece)
	if err != nil {
		return err
	}
	defer w.Close()
	return w.Commit(t.benchmarks)
}

// searchingInputs returns the inputs of a job with Tests, which are searched as they are read.
func (t *task) searchingInputs(ctx context.Context) (*corpus.Listing, error) {
	set := t.Tests.set
	if set == nil {
		var benchmarks []engine.Slice
		if _, err := t.Room.Folder.Open(testsPiece, &benchmarks); err != nil {
			return nil, err
		}
		opts := t.Tests.Options
		opts.Threads = t.threads
		var err error
		set, err = contamination.NewTestSet(ctx, benchmarks, opts)
		if err != nil {
			return nil, err
		}
		t.Room.Bytes -= int(set.Footprint())
		if needs := t.Needs(nil); int64(t.Room.Bytes) < needs {
			return nil, &memory.ShortageError{What: "a task with these test sets", Bytes: needs + set.Footprint()}
		}
	}
	inputs := *t.Inputs
	inputs.Options.Reduce = contamination.Reducer(set)
	return &inputs, nil
}
