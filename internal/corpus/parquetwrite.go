package corpus

import (
	"context"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/parallel"
)

// writeParquet encodes the kept rows anew under the first file's schema and
// metadata. Row groups are encoded side by side, and so are cut to give many
// cores work, by the size of the input alone.
func writeParquet(ctx context.Context, out output) error {
	return out.model.guarded(func() error {
		model, err := openParquet(out.model)
		if err != nil {
			return err
		}
		options := []parquet.WriterOption{
			model.source.Schema(),
			parquet.DataPageVersion(1), // which every reader knows
			parquet.DataPageStatistics(false),
			parquet.DictionaryMaxBytes(64 << 10),
		}
		for _, entry := range model.source.Metadata().KeyValueMetadata {
			options = append(options, parquet.KeyValueMetadata(entry.Key, entry.Value))
		}
		w := parquet.NewWriter(out, options...)
		for _, f := range out.files {
			if err := copyRows(ctx, w, f, out); err != nil {
				return err
			}
		}
		return w.Close()
	})
}

func copyRows(ctx context.Context, w *parquet.Writer, f *file, out output) error {
	p, err := openParquet(f)
	if err != nil {
		return err
	}
	size := min(max(len(f.data)/128, 512<<10), 64<<20)
	ranges, err := p.split(ctx, out.threads, leavesOf(p.source.Root()), size)
	if err != nil {
		return err
	}
	for round := range slices.Chunk(ranges, 4*out.threads) {
		groups := make([]*parquet.ConcurrentRowGroupWriter, len(round))
		err := parallel.Each(ctx, out.threads, len(round), func(_, k int) error {
			groups[k] = w.BeginRowGroup()
			return f.guarded(func() error {
				for i, column := range groups[k].ColumnWriters() {
					if err := copyColumn(column, round[k], i, f.first, out.keep); err != nil {
						return f.damaged(err)
					}
				}
				return nil
			})
		})
		if err != nil {
			return err
		}
		for _, group := range groups {
			if _, err := group.Commit(); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyColumn(w *parquet.ColumnWriter, r rowRange, column, firstRecord int, keep func(int) bool) error {
	cur := r.chunks[column].cursor(r.from)
	defer cur.close()
	var pending []parquet.Value
	for i, rows := 0, r.to-r.from; i < rows; i++ {
		values, err := cur.next()
		if err != nil {
			return err
		}
		if keep(firstRecord + r.first + i) {
			pending = append(pending, values...)
		}
		// A page can end only between two writes, so they are kept short.
		if len(pending) >= 64 || i == rows-1 && len(pending) > 0 {
			if _, err := w.WriteRowValues(pending); err != nil {
				return err
			}
			pending = pending[:0]
		}
	}
	return w.Flush()
}
