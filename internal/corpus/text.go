package corpus

import (
	"context"

	"github.com/segmentio/asm/utf8"
)

// readText makes each line a record.
func readText(ctx context.Context, f *file, opts Options) error {
	return readLines(ctx, f, opts, func() lineParser {
		return func(line []byte) (text, id []byte, cause error) { return line, nil, nil }
	})
}

// readDocument makes the whole file one record.
func readDocument(_ context.Context, f *file, opts Options) error {
	var (
		b     builder
		cause error
	)
	if !utf8.Valid(f.data) {
		cause = errNotUTF8
	}
	b.start(f, &opts, f.data, 0)
	if err := b.addExtent(0, len(f.data), f.data, nil, cause); err != nil {
		return err
	}
	f.batches = []*batch{b.finish(len(f.data))}
	return nil
}

func writeDocument(ctx context.Context, out output) error {
	if !out.keep(out.files[0].first) {
		return nil
	}
	return writeLines(ctx, out)
}
