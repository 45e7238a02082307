package parquet

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

// The library allocates whatever a count inside a page asks for, and running out
// of memory cannot be recovered from. So the counts are first held against the
// page's header. Any other damage is left for the library to find.

var errCounts = errors.New("a page counts more than its header does")

// spareValues is for writers that fill up their last run, as DuckDB does to 256.
const spareValues = 1024

// checkCounts fails if the encoded values of a page claim to be more than its header counts.
func checkCounts(e parquetformat.Encoding, src []byte, values int) error {
	const lengthBytes = 4
	switch {
	case e == parquetformat.RLEDictionary && len(src) > 0:
		return checkRuns(src[1:], int(src[0]), values)
	case e == parquetformat.RLE && len(src) > lengthBytes: // booleans
		runs, _, err := cutLevels(src)
		return errors.Join(err, checkRuns(runs, 1, values))
	case e == parquetformat.DeltaBinaryPacked || e == parquetformat.DeltaLengthByteArray:
		_, err := skipDeltas(src, values)
		return err
	case e == parquetformat.DeltaByteArray: // the lengths of prefixes, and then of suffixes
		rest, err := skipDeltas(src, values)
		if err == nil {
			_, err = skipDeltas(rest, values)
		}
		return err
	}
	return nil
}

// checkRuns is checkCounts for runs of values that are so many bits wide.
func checkRuns(src numbers, width, values int) error {
	for left := uint64(values + spareValues); len(src) > 0; {
		header := src.next()
		count, size := header>>1, uint64(width+7)/8
		if header&1 == 1 { // it counts groups of eight packed values
			count = 8 * min(count, left+1)
			size = count / 8 * uint64(width)
		}
		if count > left {
			return errCounts
		}
		if count > 0 {
			src.skip(size)
		}
		left -= count
	}
	return nil
}

// skipDeltas is checkCounts for integers stored as differences, and returns what follows them.
func skipDeltas(src numbers, values int) ([]byte, error) {
	const largestBlock = 1 << 16 // that the library takes
	block, parts, total := src.next(), src.next(), src.next()
	if total > uint64(values) || block > largestBlock || parts == 0 || parts > block {
		return nil, errCounts
	}
	src.next() // the first value
	for done := uint64(1); done < total && len(src) > 0; {
		src.next() // the least difference
		for _, width := range src.skip(parts) {
			if done < total {
				src.skip(block / parts * uint64(width) / 8)
				done += block / parts
			}
		}
	}
	return src, nil
}

// numbers are bytes with varints among them.
type numbers []byte

// next leaves nothing to read after a varint that is not valid.
func (s *numbers) next() uint64 {
	number, size := binary.Uvarint(*s)
	if size <= 0 {
		size = len(*s)
	}
	*s = (*s)[size:]
	return number
}

// skip returns the next n bytes, or as many as there are.
func (s *numbers) skip(n uint64) []byte {
	skipped := (*s)[:min(n, uint64(len(*s)))]
	*s = (*s)[len(skipped):]
	return skipped
}

// statedSize is what packed bytes say that they unpack to, or 0 if they do not say.
func statedSize(codec parquetformat.CompressionCodec, src []byte) uint64 {
	switch codec {
	case parquetformat.Snappy:
		size, _ := s2.DecodedLen(src)
		return uint64(size)
	case parquetformat.Zstd:
		var header zstd.Header
		_ = header.Decode(src)
		return header.FrameContentSize
	}
	return 0
}

// A headerReader passes over the statistics in a page's header, whose lengths the library trusts too.
type headerReader struct{ thriftReader }

type thriftReader = thrift.Reader // so that the field does not hide the method Reader

func (r headerReader) ReadBytes() ([]byte, error) {
	n, err := r.ReadLength()
	if err == nil {
		_, err = io.CopyN(io.Discard, r.Reader(), int64(n))
	}
	return nil, err
}
