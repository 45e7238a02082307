package corpus

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/neardup/neardup/internal/corpus/source"
)

// A handmade file has one optional column of strings, in ways in which the library does not write it.
type handmade struct {
	t      *testing.T
	pages  []byte
	footer struct {
		Version   int32                    `thrift:"1,required"`
		Schema    []handmadeElement        `thrift:"2,required"`
		NumRows   int64                    `thrift:"3,required"`
		RowGroups []parquetformat.RowGroup `thrift:"4,required"`
		Keys      []bareKey                `thrift:"5,optional"`
	}
}

type handmadeElement struct {
	Type       thrift.Null[parquetformat.Type]       `thrift:"1,optional"`
	Repetition parquetformat.FieldRepetitionType     `thrift:"3,required"`
	Name       string                                `thrift:"4,required"`
	Children   int32                                 `thrift:"5,optional"`
	Converted  thrift.Null[deprecated.ConvertedType] `thrift:"6,optional"`
	Logical    thrift.Null[futureType]               `thrift:"10,optional"`
}

type futureType struct {
	Member bareKey `thrift:"2555,required"`
}

type bareKey struct {
	Key string `thrift:"1,required"`
}

func newHandmade(t *testing.T) *handmade {
	h := &handmade{t: t, pages: []byte("PAR1")}
	h.footer.Schema = []handmadeElement{
		{Name: "schema", Children: 1},
		{Name: "text", Type: thrift.New(parquetformat.ByteArray), Repetition: parquetformat.Optional},
	}
	return h
}

func (h *handmade) marshal(v any) []byte {
	data, err := thrift.Marshal(new(thrift.CompactProtocol), v)
	check(h.t, err)
	return data
}

// A handmadePage is of version 2, and has one row.
type handmadePage struct {
	text                   string // "" for null
	codec                  parquetformat.CompressionCodec
	pack                   func([]byte) []byte
	encoding               parquetformat.Encoding
	repetition, definition []byte
}

// run encodes one level.
func run(level byte) []byte { return []byte{1 << 1, level} }

// add appends a row group of one page.
func (h *handmade) add(p handmadePage) *handmade {
	var plain, packed []byte
	if p.text != "" {
		plain = append(binary.LittleEndian.AppendUint32(nil, uint32(len(p.text))), p.text...)
		packed = plain
	}
	if p.pack != nil {
		packed = p.pack(plain)
	}
	if p.definition == nil {
		p.definition = run(byte(min(len(p.text), 1)))
	}
	levels := slices.Concat(p.repetition, p.definition)
	header := h.marshal(&parquetformat.PageHeader{
		Type:                 parquetformat.DataPageV2,
		UncompressedPageSize: int32(len(levels) + len(plain)),
		CompressedPageSize:   int32(len(levels) + len(packed)),
		DataPageHeaderV2: thrift.New(parquetformat.DataPageHeaderV2{
			NumValues: 1, NumRows: 1, Encoding: p.encoding,
			RepetitionLevelsByteLength: int32(len(p.repetition)),
			DefinitionLevelsByteLength: int32(len(p.definition)),
		}),
	})
	data := slices.Concat(header, levels, packed)
	chunk := parquetformat.ColumnChunk{MetaData: parquetformat.ColumnMetaData{
		Type: parquetformat.ByteArray, Codec: p.codec, NumValues: 1,
		DataPageOffset: int64(len(h.pages)), TotalCompressedSize: int64(len(data)),
	}}
	group := parquetformat.RowGroup{NumRows: 1, Columns: []parquetformat.ColumnChunk{chunk}}
	h.footer.RowGroups = append(h.footer.RowGroups, group)
	h.footer.NumRows++
	h.pages = append(h.pages, data...)
	return h
}

func (h *handmade) String() string {
	footer := h.marshal(&h.footer)
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	return string(h.pages) + string(footer) + "PAR1"
}

func (h *handmade) packer(codec parquetformat.CompressionCodec) func([]byte) []byte {
	return func(plain []byte) []byte {
		packed, err := parquet.LookupCompressionCodec(codec).Encode(nil, plain)
		check(h.t, err)
		return packed
	}
}

// copied demands the texts of the file and of its copy, which it returns.
func (h *handmade) copied(want ...string) string {
	h.t.Helper()
	data := h.String()
	for range 2 {
		c, err := readAs("parquet", data, text("1"))
		check(h.t, err)
		equal(h.t, "texts", texts(c), want)
		data = written(h.t, c, source.Stdio, without())
	}
	return data
}

func TestParquetRowGroupsHaveTheirOwnCodecs(t *testing.T) {
	const olderLZ4 = parquetformat.Lz4 //nolint:staticcheck // older files use it
	h := newHandmade(t)
	lz4 := h.packer(parquetformat.Lz4Raw)
	hadoop := func(plain []byte) []byte {
		framed := binary.BigEndian.AppendUint32(nil, uint32(len(plain)))
		for part := range slices.Chunk(plain, 6) {
			framed = binary.BigEndian.AppendUint32(framed, uint32(len(lz4(part))))
			framed = append(framed, lz4(part)...)
		}
		return framed
	}
	h.add(handmadePage{text: "framed", codec: olderLZ4, pack: hadoop})
	h.add(handmadePage{text: "bare", codec: olderLZ4, pack: lz4})
	h.add(handmadePage{text: "plain"})
	h.add(handmadePage{text: "", codec: parquetformat.Snappy}) // no bytes, which is not valid Snappy
	h.add(handmadePage{text: "zstd", codec: parquetformat.Zstd, pack: h.packer(parquetformat.Zstd)})
	h.copied("framed", "bare", "plain", "", "zstd")
}

func TestParquetKeepsBareKeysAndUnknownTypes(t *testing.T) {
	h := newHandmade(t).add(handmadePage{text: "a"})
	h.footer.Keys = []bareKey{{"a key without a value"}}
	h.footer.Schema[1].Logical.Set(futureType{bareKey{"a detail"}})
	out := []byte(h.copied("a"))
	for _, part := range []any{&h.footer.Keys[0], &h.footer.Schema[1]} {
		if !bytes.Contains(out, h.marshal(part)) {
			t.Errorf("the output lacks %+v", part)
		}
	}

	create(t, files{"a.parquet": h.String(), "b.parquet": newHandmade(t).add(handmadePage{text: "b"}).String()})
	c, err := readPaths(Options{}, ".")
	check(t, err)
	err = c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: 2}, new(bytes.Buffer), keeping(without()), true)
	failsWith(t, err, `a.parquet and b.parquet differ in the type of the column "text" (the unknown type`)
}

func TestParquetMapWithoutValues(t *testing.T) {
	h := newHandmade(t).add(handmadePage{text: "a", repetition: run(0), definition: run(1)})
	h.footer.Schema = []handmadeElement{
		{Name: "schema", Children: 1},
		{Name: "text", Children: 1, Converted: thrift.New(deprecated.Map)},
		{Name: "key_value", Children: 1, Repetition: parquetformat.Repeated},
		{Name: "key", Type: thrift.New(parquetformat.ByteArray)},
	}
	if !strings.Contains(h.copied("a"), string(h.marshal(&h.footer.Schema[1]))) {
		t.Error("the column is no longer a map")
	}
}

func TestParquetNamesWhatItCannotRead(t *testing.T) {
	one := func(p handmadePage) *handmade { return newHandmade(t).add(p) }
	elsewhere, moreRows := one(handmadePage{text: "a"}), one(handmadePage{text: "a"})
	elsewhere.footer.RowGroups[0].Columns[0].FilePath = "part-0.parquet"
	moreRows.footer.RowGroups[0].NumRows = 2
	garble := func([]byte) []byte { return []byte{0xff, 0xff, 0xff} }
	for want, data := range map[string]string{
		"input: it uses LZO compression":        one(handmadePage{text: "a", codec: parquetformat.LZO}).String(),
		"input: it uses the encoding number 77": one(handmadePage{text: "a", encoding: 77}).String(),
		"input: it uses columns that lie in":    elsewhere.String(),
		"input: it uses Parquet's encryption":   strings.ReplaceAll(newHandmade(t).String(), "PAR1", "PARE"),

		"damaged or not parquet (its pages do not":     moreRows.String(),
		"damaged or not parquet (a page does not have": one(handmadePage{definition: run(1)}).String(),
		"damaged or not parquet (lz4": one(
			handmadePage{text: "a", codec: parquetformat.Lz4Raw, pack: garble}).String(),
		"damaged or not parquet (a page does not match its checksum": strings.ReplaceAll(
			parquetOf(t, struct{ Text string }{"unchanged"}), "unchanged", "different"),
	} {
		_, err := readAs("parquet", data, text("1"))
		failsWith(t, err, want)
	}
}
