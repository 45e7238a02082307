package corpus

import (
	"bufio"
	"context"
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/neardup/neardup/internal/parallel"
)

const parquetMagic = "PAR1"

// writeParquet encodes the kept rows anew under the first file's schema and
// metadata.
func writeParquet(ctx context.Context, out output) error {
	return out.model.guarded(func() error {
		model, err := openParquet(out.model)
		if err != nil {
			return err
		}
		ranges, err := model.splitAll(ctx, out.threads)
		if err != nil {
			return err
		}
		sink := &valve{w: bufio.NewWriterSize(out, batchBytes)}
		w := parquet.NewGenericWriter[any](sink, model.writerOptions(ranges)...)
		for _, f := range out.files {
			if f != out.model { // which is the first
				p, err := openParquet(f)
				if err != nil {
					return err
				}
				if ranges, err = p.splitAll(ctx, out.threads); err != nil {
					return err
				}
			}
			if err := copyRows(ctx, w, f, ranges, out); err != nil {
				return err
			}
		}
		return model.writeFooter(w, sink)
	})
}

// splitAll cuts all columns into the row groups of the output: enough for many
// cores, yet by the size of the input alone.
func (p parquetFile) splitAll(ctx context.Context, threads int) ([]rowRange, error) {
	return p.split(ctx, threads, leavesOf(p.source.Root()), min(max(len(p.data)/128, 512<<10), 64<<20))
}

func (p parquetFile) writerOptions(ranges []rowRange) []parquet.WriterOption {
	options := []parquet.WriterOption{
		parquet.DataPageVersion(1), // which every reader knows
		parquet.DataPageStatistics(false),
		parquet.WriteBufferSize(0),
	}
	leaves := leavesOf(p.source.Root())
	encodings := make([]encoding.Encoding, len(leaves))
	for i, leaf := range leaves {
		// A dictionary pays only for few values, and is packed on one core.
		encodings[i] = &parquet.Plain
		if len(ranges) > 0 {
			if c := ranges[0].chunks[i]; c.indexed > 0 && c.indexed == len(c.pages) && c.dictionary.unpacked <= 64<<10 {
				encodings[i] = &parquet.RLEDictionary
			}
		}
		// The least and greatest of long texts would swell the footer, and the
		// library does not know the order of every fixed-length type.
		if kind := leaf.Type().Kind(); kind == parquet.FixedLenByteArray || kind == parquet.ByteArray && encodings[i] == &parquet.Plain {
			options = append(options, parquet.SkipPageBounds(leaf.Path()...))
		}
	}
	return append(options, parquet.NewSchema(p.source.Root().Name(), encodedColumn{p.source.Root(), encodings}))
}

// An encodedColumn is a column with the encodings that its leaves are to get.
type encodedColumn struct {
	*parquet.Column
	encodings []encoding.Encoding
}

func (c encodedColumn) Fields() []parquet.Field {
	fields := make([]parquet.Field, len(c.Columns()))
	for i, child := range c.Columns() {
		fields[i] = encodedColumn{child, c.encodings}
	}
	return fields
}

func (c encodedColumn) Encoding() encoding.Encoding {
	if !c.Leaf() {
		return nil
	}
	return c.encodings[c.Index()]
}

func (c encodedColumn) Compression() compress.Codec {
	codec := c.Column.Compression()
	if codec != nil && codec.CompressionCodec() == parquetformat.Snappy {
		return fastSnappy{codec}
	}
	return codec
}

// fastSnappy packs as other Snappy writers do. The library's own takes twice
// the time for a slightly smaller file.
type fastSnappy struct{ compress.Codec }

func (fastSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

// A valve passes writes on until it is shut.
type valve struct {
	w          *bufio.Writer
	used, shut bool
}

func (v *valve) Write(p []byte) (int, error) {
	if v.shut {
		return len(p), nil
	}
	v.used = v.used || len(p) > 0
	return v.w.Write(p)
}

// writeFooter ends the file with the input's own schema and metadata. The
// library's footer respells types, and drops those that it does not know.
func (p parquetFile) writeFooter(w *parquet.GenericWriter[any], sink *valve) error {
	sink.shut = true
	if err := w.Close(); err != nil {
		return err
	}
	meta := w.File().Metadata()
	meta.Schema, meta.KeyValueMetadata = p.source.Metadata().Schema, p.source.Metadata().KeyValueMetadata
	for _, group := range meta.RowGroups {
		for i := range group.Columns {
			c := &group.Columns[i] // its page index was not let through either
			c.ColumnIndexOffset, c.ColumnIndexLength, c.OffsetIndexOffset, c.OffsetIndexLength = 0, 0, 0, 0
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), meta)
	if err != nil {
		return err
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMagic...)
	if !sink.used {
		footer = slices.Concat([]byte(parquetMagic), footer)
	}
	_, _ = sink.w.Write(footer) // Flush reports its error
	return sink.w.Flush()
}

// copyRows encodes a row group for each range side by side, and commits them in
// order.
func copyRows(ctx context.Context, w *parquet.GenericWriter[any], f *file, ranges []rowRange, out output) error {
	groups := make([]*parquet.ConcurrentRowGroupWriter, out.threads)
	turns := make([]chan struct{}, len(ranges))
	for k := range turns {
		turns[k] = make(chan struct{})
	}
	return parallel.Each(ctx, out.threads, len(ranges), func(worker, k int) error {
		defer close(turns[k])
		if groups[worker] == nil {
			groups[worker] = w.BeginRowGroup()
		}
		err := f.guarded(func() error {
			for i, column := range groups[worker].ColumnWriters() {
				if err := copyColumn(column, ranges[k], i, f.first, out.keep); err != nil {
					return f.damaged(err)
				}
			}
			return nil
		})
		if k > 0 {
			<-turns[k-1]
		}
		if err == nil {
			_, err = groups[worker].Commit()
		}
		return err
	})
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
