package corpus

import (
	"bufio"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/neardup/neardup/internal/parallel"
)

const parquetMagic = "PAR1"

// writeParquet encodes the kept rows anew under the model's schema and metadata.
func writeParquet(ctx context.Context, out output) error {
	return out.model.guarded(func() error {
		model, ranges, err := openToCopy(ctx, out.model, out.threads)
		if err != nil {
			return err
		}
		sink := &valve{w: bufio.NewWriterSize(out, batchBytes)}
		w := parquet.NewGenericWriter[any](sink, model.writerOptions(ranges, out.names)...)
		for _, f := range out.files {
			if f.Records == 0 {
				continue
			}
			if f != out.model { // which is the first with records
				if _, ranges, err = openToCopy(ctx, f, out.threads); err != nil {
					return err
				}
			}
			if err := copyRows(ctx, w, f, ranges, out); err != nil {
				return err
			}
		}
		return model.writeFooter(w, sink, len(out.names))
	})
}

func openToCopy(ctx context.Context, f *file, threads int) (p parquetFile, ranges []rowRange, err error) {
	if p, err = openParquet(f); err == nil && f.Records > 0 {
		ranges, err = p.splitAll(ctx, threads)
	}
	return p, ranges, err
}

// splitAll cuts all columns into the row groups of the output: enough for many
// cores, yet by the size of the input alone.
func (p parquetFile) splitAll(ctx context.Context, threads int) ([]rowRange, error) {
	return p.split(ctx, threads, leavesOf(p.source.Root()), min(max(p.length/128, 512<<10), 64<<20))
}

func (p parquetFile) writerOptions(ranges []rowRange, added []string) []parquet.WriterOption {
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
	root := parquetRoot{fields: encodedColumn{p.source.Root(), encodings}.Fields()}
	for _, name := range added {
		node := parquet.Encoded(parquet.String(), &parquet.Plain)
		if len(leaves) > 0 {
			node = parquet.Compressed(node, encodedColumn{Column: leaves[0]}.Compression())
		}
		root.fields = append(root.fields, parquet.Group{name: node}.Fields()...)
		options = append(options, parquet.SkipPageBounds(name))
	}
	return append(options, parquet.NewSchema(p.source.Root().Name(), root))
}

// A parquetRoot is a group that keeps its fields in order.
type parquetRoot struct {
	parquet.Group
	fields []parquet.Field
}

func (r parquetRoot) Fields() []parquet.Field { return r.fields }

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
func (p parquetFile) writeFooter(w *parquet.GenericWriter[any], sink *valve, added int) error {
	sink.shut = true
	if err := w.Close(); err != nil {
		return err
	}
	meta := w.File().Metadata()
	meta.Schema = slices.Concat(p.source.Metadata().Schema, meta.Schema[len(meta.Schema)-added:])
	meta.KeyValueMetadata = p.source.Metadata().KeyValueMetadata
	if added > 0 {
		meta.Schema[0].NumChildren = thrift.New(meta.Schema[0].NumChildren.V + int32(added))
		meta.KeyValueMetadata = slices.DeleteFunc(meta.KeyValueMetadata, repeatsSchema)
	}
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

// repeatsSchema reports whether metadata is some tool's own copy of the schema,
// by which that tool would miss added columns or refuse the file.
func repeatsSchema(entry parquetformat.KeyValue) bool {
	switch entry.Key {
	case "ARROW:schema", "org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema", "avro.schema", "iceberg.schema":
		return true
	}
	return false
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
			r, columns := ranges[k], groups[worker].ColumnWriters()
			kept, first := make([]bool, r.to-r.from), f.first+r.first
			err := out.selection.each(first, first+len(kept), func(from, to int, selected Selected) error {
				for record := from; record < to; record++ {
					kept[record-first] = selected.Keep(record)
				}
				return nil
			})
			for i := 0; i < len(r.chunks) && err == nil; i++ {
				err = f.damaged(copyColumn(columns[i], r, i, kept))
			}
			if err != nil || out.names == nil {
				return err
			}
			return addColumns(columns[len(r.chunks):], r, first, out.selection)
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

// A page can end only between two writes, so they are kept short.
const valuesAWrite = 64

func copyColumn(w *parquet.ColumnWriter, r rowRange, column int, kept []bool) error {
	cur := r.chunks[column].cursor(r.from)
	defer cur.close()
	var pending []parquet.Value
	for i, rows := 0, r.to-r.from; i < rows; i++ {
		values, err := cur.next()
		if err != nil {
			return err
		}
		if kept[i] {
			pending = append(pending, values...)
		}
		if len(pending) >= valuesAWrite || i == rows-1 && len(pending) > 0 {
			if _, err := w.WriteRowValues(pending); err != nil {
				return err
			}
			pending = pending[:0]
		}
	}
	return w.Flush()
}

func addColumns(columns []*parquet.ColumnWriter, r rowRange, first int, selection Selection) error {
	var (
		row     []string
		pending = make([][]parquet.Value, len(columns))
		last    = first + r.to - r.from - 1
	)
	return selection.each(first, last+1, func(from, to int, selected Selected) error {
		for record := from; record < to; record++ {
			row = selected.Values(record, row[:0])
			for k, w := range columns {
				value := parquet.ByteArrayValue([]byte(strings.ToValidUTF8(row[k], replacement)))
				if pending[k] = append(pending[k], value.Level(0, 0, len(r.chunks)+k)); len(pending[k]) < valuesAWrite && record < last {
					continue
				}
				_, err := w.WriteRowValues(pending[k])
				if pending[k] = pending[k][:0]; err == nil && record == last {
					err = w.Flush()
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}
