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
	return func(record []byte, into *fields) error {
		into.text = record
		return nil
	}
}

// writeText puts added columns after tabs.
func writeText(ctx context.Context, out output) error {
	return out.writeLines(ctx, nil, func(*batch) editor {
		if out.names == nil {
			return nil
		}
		return func(dst, line []byte, values []string) []byte { return appendCells(append(dst, line...), '\t', values) }
	})
}

func writeDocument(_ context.Context, out output) error {
	if !out.keep(out.model.first) {
		return nil
	}
	return out.writeHead(out.model.data)
}
