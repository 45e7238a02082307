package batch

import (
	"context"

	"github.com/segmentio/asm/utf8"

	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A Parser finds the fields in a record's bytes, or the cause why it is
// malformed. They are valid until its next call.
type Parser func(record []byte, into *Fields) (cause error)

// A Worker builds batches with a parser of its own.
type Worker struct {
	Builder
	parse Parser
	found Fields
	Valid bool // the whole batch is UTF-8
}

// Record adds the record in Raw[from:to].
func (w *Worker) Record(from, to int) error {
	cause := w.parse(w.Raw[from:to], &w.found)
	if !w.Valid && !utf8.Valid(w.Raw[from:to]) {
		cause = source.ErrNotUTF8
	}
	if w.opts.WholeRows && !w.File.Kind.HasColumns {
		w.found.Row = AppendCell(w.found.Row[:0], TextCell(w.found.Text))
	}
	return w.AddExtent(from, to, &w.found, cause)
}

// Read makes a batch of the data between each two cuts, on all cores.
// split finds the records in the worker's raw bytes.
func Read(ctx context.Context, f *File, opts reading.Options, cuts []int,
	newParser func() Parser, split func(*Worker) error,
) error {
	for _, b := range f.Batches {
		f.Holder.Forget(b)
	}
	f.Batches = nil
	threads, err := f.ThreadsFor(cuts, opts.Threads)
	if err != nil {
		return err
	}
	f.Batches = make([]*Batch, len(cuts)-1)
	workers := make([]*Worker, threads)
	return f.InParallel(ctx, threads, len(f.Batches), func(worker, k int) (err error) {
		if workers[worker] == nil {
			workers[worker] = &Worker{parse: newParser()}
		}
		w, raw := workers[worker], f.Data[cuts[k]:cuts[k+1]]
		w.Start(f, &opts, raw, cuts[k])
		w.Valid = utf8.Valid(raw)
		if err := split(w); err != nil {
			return err
		}
		f.Batches[k], err = w.Finish(len(raw))
		return err
	})
}

// Verbatim makes all of a record its text.
func Verbatim() Parser {
	return func(record []byte, into *Fields) error {
		into.Text = record
		return nil
	}
}
