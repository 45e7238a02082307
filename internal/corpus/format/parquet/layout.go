package parquet

import (
	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/neardup/neardup/internal/corpus/source"
)

// A leafLayout is how the library is to store a column of an output. It gets to
// see stored types only, and the footer restores what they mean.
type leafLayout struct {
	stored   parquet.Type
	encoding encoding.Encoding
	codec    compress.Codec
	bounds   bool // the footer gives the least and greatest value
}

// layOut describes to the library an output whose root has the file's columns and then the added ones.
func (p parquetFile) layOut(root *parquet.Column, categories categoryColumns) ([]parquet.WriterOption, error) {
	options := []parquet.WriterOption{
		parquet.DataPageVersion(1), // which every reader knows
		parquet.DataPageStatistics(false),
		parquet.WriteBufferSize(0),
	}
	examples, err := p.firstChunks()
	if err != nil {
		return nil, err
	}
	meanings := leavesOf(p.schema.Root())
	var layouts []leafLayout
	for i, leaf := range leavesOf(root) {
		layout := leafLayout{stored: leaf.Type(), encoding: &parquet.Plain, codec: &parquet.Uncompressed}
		if i < len(examples) {
			layout = layoutLike(examples[i], meanings[i].Type(), categories[i])
		} else if i > 0 {
			layout.codec = layouts[0].codec
		}
		if !layout.bounds {
			options = append(options, parquet.SkipPageBounds(leaf.Path()...))
		}
		layouts = append(layouts, layout)
	}
	return append(options, parquet.NewSchema(root.Name(), laidOut{root, layouts})), nil
}

// firstChunks returns those of the first row group that has rows, if there is one.
func (p parquetFile) firstChunks() (chunks []*chunk, err error) {
	for _, group := range p.footer.RowGroups {
		if group.NumRows == 0 {
			continue
		}
		for i, leaf := range p.stored {
			c, err := openChunk(p.Reader(), leaf, group.Columns[i].Chunk, source.UnpackedLimit(p.Length))
			if err != nil {
				return nil, p.explain(err)
			}
			chunks = append(chunks, c)
		}
		break
	}
	return chunks, nil
}

// layoutLike follows a chunk of an input, whose values mean the given type.
//
// Readers skip rows by the bounds, so they are left out unless their order is
// beyond doubt. It is not for floats, with their NaN, or for numbers stored as bytes.
func layoutLike(c *chunk, meaning parquet.Type, categories *categoryColumn) leafLayout {
	l := leafLayout{stored: c.column.Type(), encoding: &parquet.Plain, codec: codecToWrite(c.codec)}
	if categories != nil || c.hasSmallDictionary() {
		l.encoding = &parquet.RLEDictionary
	}
	var logical parquetformat.LogicalTypeValue
	if meaning.LogicalType() != nil {
		logical = meaning.LogicalType().Value
	}
	switch l.stored.Kind() {
	case parquet.Boolean:
		l.bounds = true
	case parquet.Int32, parquet.Int64:
		l.bounds = true
		integer, isInteger := logical.(*parquetformat.IntType)
		if isInteger && !integer.IsSigned {
			l.stored = parquet.Uint(l.stored.Length()).Type()
		}
	case parquet.ByteArray:
		_, isString := logical.(*parquetformat.StringType)
		l.bounds = isString && c.hasSmallDictionary() // long texts would swell the footer
	}
	if categories != nil {
		l.stored = categoryType{l.stored, categories}
	}
	return l
}

// A dictionary pays only for few values, and is packed on one core.
func (c *chunk) hasSmallDictionary() bool {
	return c.indexed > 0 && c.indexed == len(c.pages) && c.dictionary.unpacked <= 64<<10
}

func codecToWrite(read parquetformat.CompressionCodec) compress.Codec {
	switch read {
	case parquetformat.Snappy:
		return fastSnappy{&parquet.Snappy}
	case olderLZ4: // on whose framing readers disagree
		return &parquet.Lz4Raw
	}
	return parquet.LookupCompressionCodec(read)
}

// fastSnappy packs as other Snappy writers do. The library's own takes twice
// the time for a slightly smaller file.
type fastSnappy struct{ compress.Codec }

func (fastSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

// laidOut is a column as the library's writer is to see it.
type laidOut struct {
	*parquet.Column
	leaves []leafLayout
}

func (c laidOut) Fields() []parquet.Field {
	fields := make([]parquet.Field, len(c.Columns()))
	for i, child := range c.Columns() {
		fields[i] = laidOut{child, c.leaves}
	}
	return fields
}

func (c laidOut) layout() leafLayout {
	if !c.Leaf() {
		return leafLayout{stored: c.Column.Type()}
	}
	return c.leaves[c.Index()]
}

func (c laidOut) Type() parquet.Type          { return c.layout().stored }
func (c laidOut) Encoding() encoding.Encoding { return c.layout().encoding }
func (c laidOut) Compression() compress.Codec { return c.layout().codec }
