package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"sync"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/neardup/neardup/internal/corpus/format/parquet/parquetmeta"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Pages are unpacked here, with the library's codecs. Its own reader takes the
// first row group's codec for all, lacks the older LZ4, and fails on a page that
// has only nulls.

var errChecksum = errors.New("a page does not match its checksum")

// A pageBuffer holds a page in each of its stages, and is then reused for others.
type pageBuffer struct {
	packed, unpacked, decoded []byte
	offsets                   []uint32 // of strings
	repetition, definition    []byte   // a level for each value, if the column has them
	pool                      *sync.Pool
}

// pageBuffers has a pool for each power of two, or else every buffer would grow
// to the size of the largest page.
var pageBuffers [64]sync.Pool

func newPageBuffer(p page) *pageBuffer {
	pool := &pageBuffers[bits.Len(uint(max(p.to-p.from, p.unpacked, p.values)))]
	b, reused := pool.Get().(*pageBuffer)
	if !reused {
		b = &pageBuffer{pool: pool}
	}
	return b
}

func (b *pageBuffer) release() { b.pool.Put(b) }

// padded returns n bytes, and leaves room after them for decoders that read a little further.
func padded(buffer []byte, n int) []byte {
	const padding = 64
	return source.Resized(buffer, n+padding)[:n]
}

// A pageBody is a page unpacked, but not decoded.
type pageBody struct{ repetition, definition, values []byte }

func (c *chunk) unpack(p page, b *pageBuffer) (body pageBody, err error) {
	b.packed = padded(b.packed, p.to-p.from)
	_, err = io.ReadFull(io.NewSectionReader(c.data, int64(p.from), int64(len(b.packed))), b.packed)
	if err != nil {
		return body, err
	}
	if p.checksum != 0 && p.checksum != crc32.ChecksumIEEE(b.packed) {
		return body, errChecksum
	}
	levels := p.repetitionBytes + p.definitionBytes
	body = pageBody{b.packed[:p.repetitionBytes], b.packed[p.repetitionBytes:levels], b.packed[levels:]}
	if c.codec != parquetformat.Uncompressed && !p.uncompressed && len(body.values) > 0 {
		b.unpacked = padded(b.unpacked, p.unpacked-levels)
		body.values, err = decompress(c.codec, b.unpacked, body.values)
		if err != nil {
			return body, err
		}
	}
	if p.kind == parquetformat.DataPage && c.repeated() {
		body.repetition, body.values, err = cutLevels(body.values)
	}
	if p.kind == parquetformat.DataPage && c.optional() && err == nil {
		body.definition, body.values, err = cutLevels(body.values)
	}
	return body, err
}

// cutLevels parts levels, which follow their length, from the rest of a page of version 1.
func cutLevels(data []byte) (levels, rest []byte, err error) {
	const lengthBytes = 4
	if len(data) < lengthBytes {
		return nil, nil, io.ErrUnexpectedEOF
	}
	length, rest := int(binary.LittleEndian.Uint32(data)), data[lengthBytes:]
	if length > len(rest) {
		return nil, nil, io.ErrUnexpectedEOF
	}
	return rest[:length], rest[length:], nil
}

func checkCodec(codec parquetformat.CompressionCodec) error {
	if codec == parquetformat.LZO {
		return parquetmeta.MissingFeature("LZO compression")
	}
	if codec > parquetformat.Lz4Raw {
		return parquetmeta.MissingFeature(fmt.Sprint("the compression number ", int(codec)))
	}
	return nil
}

// decompress uses dst, which is as long as the result should be.
func decompress(codec parquetformat.CompressionCodec, dst, src []byte) ([]byte, error) {
	if codec == olderLZ4 {
		framed := unpackHadoopLZ4(dst, src)
		if framed {
			return dst, nil
		}
	}
	// Under the older name, too, some writers put a bare block. On a damaged one
	// the library would ask for ever more memory.
	if codec == olderLZ4 || codec == parquetformat.Lz4Raw {
		n, err := lz4.UncompressBlock(src, dst)
		return dst[:n], err
	}
	if statedSize(codec, src) > uint64(len(dst)) {
		return nil, errCounts
	}
	return parquet.LookupCompressionCodec(codec).Decode(dst, src)
}

// unpackHadoopLZ4 reports whether src fills dst in Hadoop's framing: runs that
// each give their unpacked size, and then blocks that each give their packed size.
func unpackHadoopLZ4(dst, src []byte) bool {
	const sizeBytes = 4
	for left := 0; len(src) >= sizeBytes; { // of the run
		size := int(binary.BigEndian.Uint32(src))
		src = src[sizeBytes:]
		if left == 0 {
			left = size
			continue
		}
		if size > len(src) || left > len(dst) {
			return false
		}
		n, err := lz4.UncompressBlock(src[:size], dst[:left])
		if err != nil {
			return false
		}
		dst, src, left = dst[n:], src[size:], left-n
	}
	return len(dst) == 0 && len(src) == 0
}
