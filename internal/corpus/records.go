package corpus

import (
	"context"

	"github.com/segmentio/asm/utf8"
)

// A recordParser finds the fields in a record's bytes, or the cause why it is
// malformed. They are valid until its next call.
type recordParser func(record []byte, into *fields) (cause error)

// A recordWorker builds batches with a parser of its own.
type recordWorker struct {
	builder
	parse recordParser
	found fields
	valid bool // the whole batch is UTF-8
}

// record adds the record in raw[from:to].
func (w *recordWorker) record(from, to int) error {
	cause := w.parse(w.raw[from:to], &w.found)
	if !w.valid && !utf8.Valid(w.raw[from:to]) {
		cause = errNotUTF8
	}
	return w.addExtent(from, to, &w.found, cause)
}

// readBatches makes a batch of the data between each two cuts, on all cores.
// split finds the records in the worker's raw bytes.
func readBatches(ctx context.Context, f *file, opts Options, cuts []int,
	newParser func() recordParser, split func(*recordWorker) error,
) error {
	for _, b := range f.batches {
		f.holder.forget(b)
	}
	threads, err := f.threadsFor(cuts, opts.Threads)
	if err != nil {
		return err
	}
	f.batches = make([]*batch, len(cuts)-1)
	workers := make([]*recordWorker, threads)
	return f.inParallel(ctx, threads, len(f.batches), func(worker, k int) (err error) {
		if workers[worker] == nil {
			workers[worker] = &recordWorker{parse: newParser()}
		}
		w, raw := workers[worker], f.data[cuts[k]:cuts[k+1]]
		w.start(f, &opts, raw, cuts[k])
		w.valid = utf8.Valid(raw)
		if err := split(w); err != nil {
			return err
		}
		f.batches[k], err = w.finish(len(raw))
		return err
	})
}

// verbatim makes all of a record its text.
func verbatim() recordParser {
	return func(record []byte, into *fields) error {
		into.text = record
		return nil
	}
}
