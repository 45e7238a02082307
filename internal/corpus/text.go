package corpus

import "context"

// readText makes each line a record, unless no format was named and the lines
// plainly belong together.
func readText(ctx context.Context, f *file, opts Options) error {
	if opts.Format != "" {
		return readLines(ctx, f, opts, verbatim)
	}
	switch s := f.survey(); {
	case s.isBank():
		f.notes = append(f.notes, "reading a bank with several lines to a question, and comparing stems and options; --format text makes each line a record")
		return f.readBlocks(ctx, opts, asBank)
	case opts.Drops && s.isTable():
		return usagef("%s looks like CSV with cells that span lines, which dropping single lines would break up; "+
			"give --format csv, or --format text to make each line a record", f.name())
	case opts.Drops && s.belongsInBlocks():
		return usagef("the lines of %s belong together in blocks, which dropping single lines would break up; "+
			"give --format blocks to make each block a record, or --format text to make each line one", f.name())
	}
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
	return out.writeLines(ctx, nil, func(b *batch) editor {
		if out.names == nil {
			return nil
		}
		if b.file.shape == blocksShape {
			return blockEditor(b.file, out.names)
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
