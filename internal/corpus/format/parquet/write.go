package parquet

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/parquet/parquetmeta"
	"github.com/neardup/neardup/internal/corpus/show"
)

// writeParquet encodes the kept rows anew, so that no page, dictionary or
// statistic of an input gets into the output.
func writeParquet(ctx context.Context, out format.Output) error {
	return guarded(out.Model, func() error {
		w, err := newWriter(ctx, out)
		if err != nil {
			return err
		}
		err = eachInput(out, func(p parquetFile) error { return w.copyRows(ctx, p) })
		if err != nil {
			return err
		}
		return w.finish()
	})
}

// eachInput opens the inputs that have rows, one at a time.
func eachInput(out format.Output, visit func(parquetFile) error) error {
	for _, f := range out.Files {
		if f.Records == 0 {
			continue
		}
		err := guarded(f, func() error {
			p, err := open(f)
			if err != nil {
				return err
			}
			return visit(p)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// describeOutput works out the output's metadata, which has to hold for all inputs.
func describeOutput(model parquetFile, out format.Output) (*parquetmeta.Output, error) {
	var columns []string
	for _, column := range model.schema.Root().Columns() {
		columns = append(columns, column.Name())
	}
	meta := parquetmeta.NewOutput(model.footer, columns, out.Names)
	return meta, eachInput(out, func(p parquetFile) error {
		if p.File == model.File {
			return nil
		}
		if err := meta.Join(p.footer); err != nil {
			return cannotJoin(model.File, p.File, err)
		}
		return nil
	})
}

func cannotJoin(a, b *batch.File, difference error) error {
	return fmt.Errorf("%s and %s differ in %s, so they cannot go into one file; %s",
		a.Name(), b.Name(), show.Printable(difference.Error()), format.UseFolder)
}

type writer struct {
	out        format.Output
	meta       *parquetmeta.Output
	categories categoryColumns
	indexes    int // columns added for a pandas index

	sink    *cutoffWriter
	library *parquet.GenericWriter[any]
	groups  []*parquet.ConcurrentRowGroupWriter // for each thread
}

func newWriter(ctx context.Context, out format.Output) (*writer, error) {
	model, err := open(out.Model)
	if err != nil {
		return nil, err
	}
	w := &writer{out: out, sink: &cutoffWriter{w: bufio.NewWriterSize(out, batch.TargetBytes)}}
	w.meta, err = describeOutput(model, out)
	if err != nil {
		return nil, err
	}
	w.indexes = len(w.meta.Added()) - len(out.Names)
	w.categories, err = findCategories(ctx, model, out)
	if err != nil {
		return nil, err
	}
	root, err := w.meta.Stored()
	if err != nil {
		return nil, err
	}
	options, err := model.layOut(root, w.categories)
	if err != nil {
		return nil, err
	}
	w.library = parquet.NewGenericWriter[any](w.sink, options...)
	for _, column := range w.categories {
		column.made = nil // those of the library's own row group, which stays empty
	}
	return w, nil
}

// splitAll cuts all columns into the row groups of the output: enough for many
// cores, yet by the size of the input alone.
func (p parquetFile) splitAll(ctx context.Context, threads int) ([]rowRange, error) {
	const groups, leastBytes, mostBytes = 128, 512 << 10, 64 << 20
	return p.split(ctx, threads, p.stored, min(max(p.Length/groups, leastBytes), mostBytes))
}

// copyRows encodes a row group for each range side by side, and commits them in order.
func (w *writer) copyRows(ctx context.Context, p parquetFile) error {
	ranges, err := p.splitAll(ctx, w.out.Threads)
	if err != nil {
		return err
	}
	for len(w.groups) < min(w.out.Threads, len(ranges)) {
		w.groups = append(w.groups, w.library.BeginRowGroup())
	}
	index := p.footer.Ranges()[:w.indexes]
	turns := make([]chan struct{}, len(ranges))
	for k := range turns {
		turns[k] = make(chan struct{})
	}
	return parallel.Each(ctx, w.out.Threads, len(ranges), func(worker, k int) error {
		defer close(turns[k])
		err := guarded(p.File, func() error { return w.encode(worker, p, ranges[k], index) })
		if k > 0 {
			<-turns[k-1]
		}
		if err == nil {
			_, err = w.groups[worker].Commit()
		}
		return err
	})
}

// A cutoffWriter passes writes on until it is shut.
type cutoffWriter struct {
	w          *bufio.Writer
	used, shut bool
}

func (v *cutoffWriter) Write(p []byte) (int, error) {
	if v.shut {
		return len(p), nil
	}
	v.used = v.used || len(p) > 0
	return v.w.Write(p)
}

// finish ends the file with another footer than the library's, which knows only stored types.
func (w *writer) finish() error {
	if !w.sink.used {
		_, _ = io.WriteString(w.sink, parquetmeta.Magic) // Flush reports any error
	}
	w.sink.shut = true
	if err := w.library.Close(); err != nil {
		return err
	}
	written := w.library.File().Metadata()
	for _, group := range written.RowGroups {
		for i := range group.Columns {
			c := &group.Columns[i] // its page index was not let through either
			c.ColumnIndexOffset, c.ColumnIndexLength, c.OffsetIndexOffset, c.OffsetIndexLength = 0, 0, 0, 0
		}
	}
	footer, err := w.meta.Footer(written)
	if err != nil {
		return err
	}
	_, _ = w.sink.w.Write(footer)
	return w.sink.w.Flush()
}
