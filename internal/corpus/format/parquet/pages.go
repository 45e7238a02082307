package parquet

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sort"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/neardup/neardup/internal/corpus/format/parquet/parquetmeta"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Many Parquet files are one row group without a page index, in which the
// library can only seek by decoding all that comes before. Walking the page
// headers first lets each core start at a page of its own, and tells how much
// memory the pages will take before any is unpacked.

var errPages = errors.New("its pages do not match its footer")

// The format has given these up, but older files use them.
const (
	plainDictionary = parquetformat.PlainDictionary //nolint:staticcheck // see above
	bitPacked       = parquetformat.BitPacked       //nolint:staticcheck // see above
	olderLZ4        = parquetformat.Lz4             //nolint:staticcheck // see above
)

// A chunk is one column of one row group.
type chunk struct {
	column     *parquet.Column // with its stored type
	codec      parquetformat.CompressionCodec
	data       *io.SectionReader
	dictionary page // empty if there is none
	pages      []page
	indexed    int   // the pages up to the last that uses the dictionary
	values     int64 // nulls included
	unpacked   int64 // bytes
}

type page struct {
	kind     parquetformat.PageType
	from, to int // its body, in the chunk's data
	firstRow int // the first that starts in this page or later
	unpacked int
	checksum uint32 // 0 for none
	values   int
	encoding parquetformat.Encoding

	// A page of version 2 starts with its levels, which are never compressed.
	uncompressed                     bool
	repetitionBytes, definitionBytes int
}

func (p page) usesDictionary() bool {
	return p.encoding == parquetformat.RLEDictionary || p.encoding == plainDictionary
}

func openChunk(file *io.SectionReader, column *parquet.Column, meta parquetmeta.Chunk, limit int64) (*chunk, error) {
	offset := meta.DataPageOffset
	if meta.DictionaryPageOffset > 0 && (meta.DictionaryPageOffset < offset || offset == 0) {
		offset = meta.DictionaryPageOffset
	}
	if offset < 0 || meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > file.Size()-offset {
		return nil, errPages
	}
	if err := checkCodec(meta.Codec); err != nil {
		return nil, err
	}
	const slack = 100 // early writers left the dictionary's header out of the size
	size := min(meta.TotalCompressedSize+slack, file.Size()-offset)
	c := &chunk{column: column, codec: meta.Codec, data: io.NewSectionReader(file, offset, size)}
	c.dictionary.kind = parquetformat.DictionaryPage
	return c, c.findPages(meta.NumValues, limit)
}

// findPages reads page headers until they account for so many values.
func (c *chunk) findPages(values, limit int64) error {
	buffered := bufio.NewReaderSize(nil, 512)
	headers := thrift.NewDecoder(headerReader{new(thrift.CompactProtocol).NewReader(buffered)})
	for from := 0; c.values < values; {
		var h parquetformat.PageHeader
		rest := io.NewSectionReader(c.data, int64(from), c.data.Size()-int64(from))
		buffered.Reset(rest)
		if err := headers.Decode(&h); err != nil {
			return err
		}
		read, _ := rest.Seek(0, io.SeekCurrent)
		p, err := c.describe(&h, from+int(read)-buffered.Buffered())
		if err != nil {
			return err
		}
		c.add(p)
		if c.unpacked > limit {
			return source.ErrUnpacked
		}
		from = p.to
	}
	return nil
}

// describe checks the header of a page whose body starts at an offset.
func (c *chunk) describe(h *parquetformat.PageHeader, from int) (page, error) {
	p := page{
		kind:     h.Type,
		from:     from,
		to:       from + int(h.CompressedPageSize),
		firstRow: int(c.values),
		unpacked: int(h.UncompressedPageSize),
		checksum: uint32(h.CRC),
	}
	switch h.Type {
	case parquetformat.DictionaryPage:
		p.values = int(h.DictionaryPageHeader.V.NumValues)
	case parquetformat.DataPage:
		v1 := &h.DataPageHeader.V
		p.values, p.encoding = int(v1.NumValues), v1.Encoding
		if c.repeated() && v1.RepetitionLevelEncoding == bitPacked ||
			c.optional() && v1.DefinitionLevelEncoding == bitPacked {
			return p, parquetmeta.MissingFeature("the encoding BIT_PACKED")
		}
	case parquetformat.DataPageV2:
		v2 := &h.DataPageHeaderV2.V
		p.values, p.encoding = int(v2.NumValues), v2.Encoding
		p.uncompressed = v2.IsCompressed.Valid && !v2.IsCompressed.V
		p.repetitionBytes, p.definitionBytes = int(v2.RepetitionLevelsByteLength), int(v2.DefinitionLevelsByteLength)
	}
	if p.encoding > parquetformat.ByteStreamSplit {
		return p, parquetmeta.MissingFeature(fmt.Sprint("the encoding number ", int(p.encoding)))
	}
	negative := min(p.values, p.repetitionBytes, p.definitionBytes) < 0
	if negative || p.repetitionBytes+p.definitionBytes > min(p.to-p.from, p.unpacked) || int64(p.to) > c.data.Size() {
		return p, errPages
	}
	return p, nil
}

func (c *chunk) add(p page) {
	const perValue = 8 // a run of equal values takes no room until it is read
	c.unpacked += max(int64(p.unpacked), perValue*int64(p.values))
	if p.kind == parquetformat.DictionaryPage {
		c.dictionary = p
	} else if p.values > 0 {
		c.pages = append(c.pages, p)
		c.values += int64(p.values)
		if p.usesDictionary() {
			c.indexed = len(c.pages)
		}
	}
}

// repeated and optional report whether pages have repetition and definition levels.
func (c *chunk) repeated() bool { return c.column.MaxRepetitionLevel() > 0 }
func (c *chunk) optional() bool { return c.column.MaxDefinitionLevel() > 0 }

// pageOf returns the page in which a row starts.
func (c *chunk) pageOf(row int) int {
	return max(0, sort.Search(len(c.pages), func(i int) bool { return c.pages[i].firstRow > row })-1)
}

// bytesOf returns the unpacked size of the pages that a cursor holds for some rows.
func (c *chunk) bytesOf(from, to int) int64 {
	total := int64(c.dictionary.unpacked)
	for _, p := range c.pages[c.pageOf(from):min(c.pageOf(to-1)+1, len(c.pages))] {
		total += int64(p.unpacked)
	}
	return total
}

// guessRows is countRows without reading the pages, as if all lists were as long.
func (c *chunk) guessRows(rows int64) {
	for i := range c.pages {
		c.pages[i].firstRow = int(float64(c.pages[i].firstRow) * float64(rows) / float64(c.values))
	}
}

// countRows fails unless the pages have so many rows. It corrects firstRow for a
// column of lists, whose page headers count values rather than rows.
func (c *chunk) countRows(want int64) error {
	rows := c.values
	if c.repeated() {
		rows = 0
		for i, p := range c.pages {
			starts, err := c.rowsIn(p)
			if err != nil {
				return err
			}
			c.pages[i].firstRow = int(rows)
			rows += int64(starts)
		}
	}
	if rows != want {
		return errPages
	}
	return nil
}
