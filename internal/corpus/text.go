package corpus

import "context"

// readText makes each line a record.
func readText(ctx context.Context, f *file, opts Options) error {
	return readLines(ctx, f, opts, verbatim)
}

// readDocument makes the whole file one record.
func readDocument(ctx context.Context, f *file, opts Options) error {
	return readBatches(ctx, f, opts, []int{0, len(f.data)}, verbatim, func(w *recordWorker) error {
		return w.record(0, len(w.raw))
	})
}

func verbatim() recordParser {
	return func(record []byte) (text, id []byte, cause error) { return record, nil, nil }
}

func writeDocument(ctx context.Context, out output) error {
	if !out.keep(out.files[0].first) {
		return nil
	}
	return writeLines(ctx, out)
}
