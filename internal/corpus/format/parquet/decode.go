package parquet

import (
	"bytes"
	"errors"
	"math/bits"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

// A page has a repetition and a definition level for each value, which place it
// in its lists and say whether it is null, and then the values that are not null.

var errShortPage = errors.New("a page does not have the values that its header counts")

// decodeLevels returns n levels, or none if the column's highest level is 0.
func decodeLevels(dst, src []byte, n, highest int) ([]byte, error) {
	if highest == 0 {
		return dst[:0], nil
	}
	runs := rle.Encoding{BitWidth: bits.Len(uint(highest))}
	if err := checkRuns(src, runs.BitWidth, n); err != nil {
		return nil, err
	}
	levels, err := runs.DecodeLevels(padded(dst, n), src)
	if err != nil {
		return nil, err
	}
	if len(levels) < n {
		return nil, errShortPage
	}
	for _, level := range levels[:n] {
		if int(level) > highest {
			return nil, errShortPage
		}
	}
	return levels[:n], nil
}

// present counts the values that are not null among the first n of a page.
func (c *chunk) present(definition []byte, n int) int {
	if !c.optional() {
		return n
	}
	return bytes.Count(definition[:n], []byte{byte(c.column.MaxDefinitionLevel())})
}

// rowsIn counts the rows that start in a page of a column of lists.
func (c *chunk) rowsIn(p page) (int, error) {
	b := newPageBuffer(p)
	defer b.release()
	body, err := c.unpack(p, b)
	if err != nil {
		return 0, err
	}
	b.repetition, err = decodeLevels(b.repetition, body.repetition, p.values, c.column.MaxRepetitionLevel())
	if err == nil && p.from == c.pages[0].from && b.repetition[0] > 0 {
		err = errors.New("a column starts in the middle of a list")
	}
	return bytes.Count(b.repetition, []byte{0}), err
}

// decode leaves a page's levels in the buffer, and returns the values that are
// not null, which may point into it.
func (c *chunk) decode(p page, b *pageBuffer, dictionary parquet.Dictionary) (parquet.Page, error) {
	body, err := c.unpack(p, b)
	if err != nil {
		return nil, err
	}
	b.repetition, err = decodeLevels(b.repetition, body.repetition, p.values, c.column.MaxRepetitionLevel())
	if err != nil {
		return nil, err
	}
	b.definition, err = decodeLevels(b.definition, body.definition, p.values, c.column.MaxDefinitionLevel())
	if err != nil {
		return nil, err
	}
	n := c.present(b.definition, p.values)
	if !p.usesDictionary() {
		values, err := b.values(c.column.Type(), p.encoding, body.values, n, p.values)
		if err != nil {
			return nil, err
		}
		return c.column.Type().NewPage(c.column.Index(), n, values), nil
	}
	if bytes.Equal(body.values, []byte{0}) { // indexes of no bits, which some writers do not count out
		return dictionary.Type().NewPage(c.column.Index(), n, encoding.Int32Values(make([]int32, n))), nil
	}
	indexes, err := b.values(parquet.Int32Type, parquetformat.RLEDictionary, body.values, n, p.values)
	if err != nil {
		return nil, err
	}
	return dictionary.Type().NewPage(c.column.Index(), n, indexes), nil
}

// readDictionary returns an empty one if the chunk has none.
func (c *chunk) readDictionary() (parquet.Dictionary, error) {
	b := new(pageBuffer) // which the dictionary keeps
	body, err := c.unpack(c.dictionary, b)
	if err != nil {
		return nil, err
	}
	n := c.dictionary.values
	values, err := b.values(c.column.Type(), parquetformat.Plain, body.values, n, n)
	if err != nil {
		return nil, err
	}
	return c.column.Type().NewDictionary(c.column.Index(), n, values), nil
}

// values decodes n of them, and passes over any padding after them.
func (b *pageBuffer) values(
	t parquet.Type, e parquetformat.Encoding, src []byte, n, withNulls int,
) (encoding.Values, error) {
	if n == 0 { // for which some writers store nothing, not even what the encoding starts with
		return t.NewValues(nil, []uint32{0}), nil
	}
	if err := checkCounts(e, src, withNulls); err != nil {
		return encoding.Values{}, err
	}
	if e == parquetformat.Plain && t.Kind() != parquet.ByteArray {
		src = src[:min(len(src), t.EstimateSize(n))]
	}
	decoder, dst := parquet.LookupEncoding(e), src
	if !decoder.CanDecodeInPlace() {
		size := t.EstimateSize(n)
		if t.Kind() == parquet.ByteArray || t.Kind() == parquet.FixedLenByteArray {
			size = len(src) // the decoder takes more once it has checked the lengths
		}
		b.decoded = padded(b.decoded, size)
		dst = b.decoded
	}
	if e == parquetformat.DeltaBinaryPacked && t.Kind() == parquet.Int32 {
		decoder = wideDeltas{&parquet.DeltaBinaryPacked}
	}
	values, err := t.Decode(t.NewValues(dst, b.offsets), src, decoder)
	if err != nil {
		return values, err
	}
	data, offsets := values.Data()
	switch {
	case t.Kind() == parquet.ByteArray && len(offsets) > n:
		b.offsets = offsets[:n+1] // of any more, the library warns on standard error
		return t.NewValues(data, b.offsets), nil
	case t.Kind() != parquet.ByteArray && len(data) >= t.EstimateSize(n):
		return values, nil
	}
	return values, errShortPage
}

// wideDeltas decodes the differences between 32-bit integers in 64 bits. DuckDB
// writes some that take 33, which the library's 32-bit decoder gets wrong.
type wideDeltas struct{ *delta.BinaryPackedEncoding }

func (d wideDeltas) DecodeInt32(dst []int32, src []byte) ([]int32, error) {
	wide, err := d.DecodeInt64(nil, src)
	dst = dst[:0]
	for _, v := range wide {
		dst = append(dst, int32(v))
	}
	return dst, err
}
