package corpus

import "context"

// readText makes each line a record.
func readText(ctx context.Context, f *file, opts Options) error {
	return readLines(ctx, f, opts, verbatim)
}

// readDocument makes the whole file one record.
func readDocument(ctx context.Context, f *file, opts Options) error {
	if err := f.checkRecord(0, f.length); err != nil {
		return err
	}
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
	f := out.model
	if selected, err := out.selection(f.first, f.first+1); err != nil || !selected.Keep(f.first) {
		return err
	}
	data, err := f.bytesAt(0, f.length, new([]byte))
	if err != nil {
		return err
	}
	return out.writeHead(data)
}
