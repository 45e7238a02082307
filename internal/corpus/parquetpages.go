package corpus

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"sort"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

// Many Parquet files are one row group without a page index, in which the
// library can only seek by decoding all that comes before. Walking the page
// headers first lets each core start at a page of its own.

var errPages = errors.New("its pages do not match its footer")

// A chunk is one column of one row group.
type chunk struct {
	source     *parquet.FileColumnChunk
	offset     int64 // of data in the file
	data       *io.SectionReader
	dictionary page
	pages      []page
	indexed    int   // the pages up to the last that uses the dictionary
	unpacked   int64 // bytes
}

type page struct {
	from, to int // in the chunk's data
	firstRow int // the first that starts in this page or later
	unpacked int
}

func openChunk(data *io.SectionReader, source parquet.ColumnChunk, meta *parquetformat.ColumnMetaData, limit int64) (*chunk, error) {
	c := &chunk{source: source.(*parquet.FileColumnChunk), offset: meta.DataPageOffset}
	if meta.DictionaryPageOffset != 0 {
		c.offset = meta.DictionaryPageOffset
	}
	if c.offset < 0 || meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > data.Size()-c.offset {
		return nil, errPages
	}
	c.data = io.NewSectionReader(data, c.offset, meta.TotalCompressedSize)

	const perValue = 8 // a run of equal values takes no room until it is read
	r, size := bufio.NewReaderSize(nil, 512), int(c.data.Size())
	headers := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(r))
	for from, rows := 0, 0; from < size; {
		var h parquetformat.PageHeader
		rest := c.part(from, size)
		r.Reset(rest)
		if err := headers.Decode(&h); err != nil {
			return nil, err
		}
		read, _ := rest.Seek(0, io.SeekCurrent)
		body := from + int(read) - r.Buffered()
		if h.CompressedPageSize < 0 || h.UncompressedPageSize < 0 || int(h.CompressedPageSize) > size-body {
			return nil, errPages
		}
		p := page{from, body + int(h.CompressedPageSize), rows, int(h.UncompressedPageSize)}
		values, encoding := h.DataPageHeader.V.NumValues, h.DataPageHeader.V.Encoding
		if h.Type == parquetformat.DataPageV2 {
			values, encoding = h.DataPageHeaderV2.V.NumValues, h.DataPageHeaderV2.V.Encoding
		}
		if h.Type == parquetformat.DictionaryPage {
			c.dictionary = p
		} else {
			c.pages = append(c.pages, p)
		}
		if encoding == parquetformat.RLEDictionary || encoding == parquetformat.PlainDictionary { //nolint:staticcheck // older files use it
			c.indexed = len(c.pages)
		}
		c.unpacked += max(int64(p.unpacked), perValue*int64(max(values, h.DictionaryPageHeader.V.NumValues)))
		if c.unpacked > limit {
			return nil, errUnpacked
		}
		from, rows = p.to, rows+int(values)
	}
	return c, nil
}

func (c *chunk) part(from, to int) *io.SectionReader {
	return io.NewSectionReader(c.data, int64(from), int64(to-from))
}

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
		c.pages[i].firstRow = int(float64(c.pages[i].firstRow) * float64(rows) / float64(max(c.source.NumValues(), 1)))
	}
}

// countRows corrects firstRow for a column of lists, whose page headers count
// values rather than rows.
func (c *chunk) countRows() error {
	pages := c.pagesFrom(0)
	defer pages.Close()
	rows := 0
	for i := range c.pages {
		p, err := pages.ReadPage()
		if err != nil {
			return err
		}
		c.pages[i].firstRow = rows
		rows += int(p.NumRows())
		parquet.Release(p)
	}
	return nil
}

// pagesFrom shows the library a chunk that starts at the given page.
func (c *chunk) pagesFrom(first int) *parquet.FilePages {
	view := chunkView{offset: c.offset}
	if first < c.indexed {
		view.parts = append(view.parts, c.part(c.dictionary.from, c.dictionary.to))
	}
	if first < len(c.pages) {
		view.parts = append(view.parts, c.part(c.pages[first].from, int(c.data.Size())))
	}
	return c.source.PagesFrom(view)
}

// A chunkView is a file that holds some parts, one after the other, at an offset.
type chunkView struct {
	offset int64
	parts  []*io.SectionReader
}

func (v chunkView) ReadAt(p []byte, offset int64) (n int, err error) {
	offset -= v.offset
	for _, part := range v.parts {
		skip := min(offset, part.Size())
		if offset -= skip; n == len(p) {
			break
		}
		got, err := part.ReadAt(p[n:], skip)
		if n += got; err != nil && !errors.Is(err, io.EOF) {
			return n, err
		}
	}
	if n < len(p) {
		err = io.EOF
	}
	return n, err
}

// A cursor reads a chunk row by row. All values stay valid until it is closed.
type cursor struct {
	pages    *parquet.FilePages
	repeated bool
	skip     int // rows before the first one wanted; -1 once it is reached
	held     []parquet.Page
	values   parquet.ValueReader
	buffer   []parquet.Value
	at       int
}

func (c *chunk) cursor(row int) *cursor {
	first := c.pageOf(row)
	cur := &cursor{pages: c.pagesFrom(first), repeated: c.repeated(), skip: row}
	if first < len(c.pages) {
		cur.skip -= c.pages[first].firstRow
	}
	return cur
}

func (c *chunk) repeated() bool { return c.source.Node().(*parquet.Column).MaxRepetitionLevel() > 0 }

// next returns the values of the next row, in a slice that the next call reuses.
func (c *cursor) next() ([]parquet.Value, error) {
	for n := 1; ; {
		rest := c.buffer[c.at:]
		for c.repeated && n < len(rest) && rest[n].RepetitionLevel() > 0 {
			n++
		}
		// A list is whole only once the next row is seen to start.
		if n < len(rest) || n == len(rest) && !c.repeated {
			c.at += n
			return rest[:n], nil
		}
		if err := c.fill(); errors.Is(err, io.EOF) && len(rest) > 0 {
			c.at = len(c.buffer)
			return c.buffer, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// fill moves the unread values to the front and reads more.
func (c *cursor) fill() error {
	c.buffer = slices.Grow(c.buffer[:copy(c.buffer, c.buffer[c.at:])], 256)
	c.at = 0
	for {
		if c.values != nil {
			n, err := c.values.ReadValues(c.buffer[len(c.buffer):cap(c.buffer)])
			if err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			if c.buffer = c.buffer[:len(c.buffer)+n]; n > 0 {
				return nil
			}
		}
		p, err := c.pages.ReadPage()
		if err != nil {
			return err
		}
		c.held = append(c.held, p)
		if c.skip >= int(p.NumRows()) {
			return errPages
		} else if c.skip >= 0 {
			// This also leaves out the end of a list that began in the page before.
			p, c.skip = p.Slice(int64(c.skip), p.NumRows()), -1
			c.held = append(c.held, p)
		}
		c.values = p.Values()
	}
}

func (c *cursor) close() {
	for _, p := range c.held {
		parquet.Release(p)
	}
	_ = c.pages.Close() // it only returns buffers
}
