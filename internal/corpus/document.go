package corpus

import "context"

// documentFormat makes a whole file one record.
var documentFormat = &format{
	kind:        kind{name: "document", isText: true, hasLines: true},
	isOneRecord: true,
	read:        readDocument,
	write:       writeDocument,
	estimate:    estimateDocument,
}

func readDocument(ctx context.Context, f *file, opts Options) error {
	if err := f.checkRecord(0, f.length); err != nil {
		return err
	}
	return readBatches(ctx, f, opts, []int{0, len(f.data)}, verbatim, func(w *recordWorker) error {
		return w.record(0, len(w.raw))
	})
}

func writeDocument(_ context.Context, out output) error {
	f := out.model
	selected, err := out.selection(f.first, f.first+1)
	if err != nil || !selected.Keep(f.first) {
		return err
	}
	data, err := f.bytesAt(0, f.length, new([]byte))
	if err != nil {
		return err
	}
	return out.writeHead(data)
}

func estimateDocument(_ context.Context, f *sourceFile) (unpacked, needs int64) {
	unpacked = int64(f.length)
	if unpacked <= maxRecordBytes { // no room would help a longer one
		needs = recordCopies * unpacked
	}
	return unpacked, needs
}
