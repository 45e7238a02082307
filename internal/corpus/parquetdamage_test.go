package corpus

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

func varints(numbers ...uint64) (data []byte) {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, n)
	}
	return data
}

// storing has one row of a type, whose value is stored as the given bytes.
func storing(t *testing.T, kind parquetformat.Type, e parquetformat.Encoding, stored []byte) *handmade {
	h := newHandmade(t).add(handmadePage{text: "a", encoding: e, pack: func([]byte) []byte { return stored }})
	h.footer.Schema[1].Type = thrift.New(kind)
	h.footer.RowGroups[0].Columns[0].MetaData.Type = kind
	return h
}

func TestParquetCountsInsideAPageTakeNoMemory(t *testing.T) {
	const many, texts = 1 << 28, parquetformat.ByteArray
	longRun, manyDeltas, oneDelta := varints(many<<1, 1), varints(128, 4, many, 0), varints(128, 4, 1, 0)
	largeDelta := varints(128, 4, 1, many<<1)
	packed := func(codec parquetformat.CompressionCodec, data []byte) *handmade {
		return newHandmade(t).add(handmadePage{text: "a", codec: codec, pack: func([]byte) []byte { return data }})
	}
	zstdHeader := binary.LittleEndian.AppendUint32([]byte("\x28\xb5\x2f\xfd\x80\x00"), many)
	statistics := newHandmade(t).add(handmadePage{text: "a long text, to make room"})
	copy(statistics.pages[4:], varints(0x5c, 0x5c, 0x18, many)) // the field 1 of 5 of 5
	for name, h := range map[string]*handmade{
		"statistics":     statistics,
		"levels":         newHandmade(t).add(handmadePage{text: "a", definition: longRun}),
		"indexes":        storing(t, texts, parquetformat.RLEDictionary, slices.Concat([]byte{1}, longRun)),
		"packed indexes": storing(t, texts, parquetformat.RLEDictionary, varints(0, many/8<<1|1)),
		"booleans":       storing(t, parquetformat.Boolean, parquetformat.RLE, varints(6, 0, 0, 0, many<<1, 1)),
		"integers":       storing(t, parquetformat.Int32, parquetformat.DeltaBinaryPacked, manyDeltas),
		"lengths":        storing(t, texts, parquetformat.DeltaLengthByteArray, manyDeltas),
		"one length":     storing(t, texts, parquetformat.DeltaByteArray, slices.Concat(oneDelta, largeDelta)),
		"prefixes":       storing(t, texts, parquetformat.DeltaByteArray, manyDeltas),
		"suffixes":       storing(t, texts, parquetformat.DeltaByteArray, slices.Concat(oneDelta, manyDeltas)),
		"snappy":         packed(parquetformat.Snappy, varints(many, 0)),
		"zstd":           packed(parquetformat.Zstd, slices.Concat(zstdHeader, make([]byte, 8<<10))),
	} {
		t.Run(name, func(t *testing.T) {
			refusedCheaply(t, h.String())
		})
	}
}

func TestParquetCountsInTheFooterTakeNoMemory(t *testing.T) {
	footer := append([]byte{0x29, 0xfc}, varints(1<<22)...) // a schema of so many elements
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	refusedCheaply(t, "PAR1"+string(footer)+"PAR1")
}

func refusedCheaply(t *testing.T, data string) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := readAs("parquet", data, text("1"))
	runtime.ReadMemStats(&after)
	failsWith(t, err, "damaged")
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 32<<20 {
		t.Errorf("reading took %d bytes", taken)
	}
}

func TestParquetPagesMayBePadded(t *testing.T) {
	padding := make([]byte, 8) // as fastparquet writes
	midnight := binary.LittleEndian.AppendUint32(make([]byte, 8), 2440588)
	plain, err := readAs("parquet", storing(t, parquetformat.Int96, parquetformat.Plain, midnight).String(), text("1"))
	check(t, err)
	storing(t, parquetformat.Int96, parquetformat.Plain, slices.Concat(midnight, padding)).copied(plain.Text(0))
	letter := []byte("\x01\x00\x00\x00a")
	storing(t, parquetformat.ByteArray, parquetformat.Plain, slices.Concat(letter, padding)).copied("a")
}

func TestParquetListsMustStartWithARow(t *testing.T) {
	h := newHandmade(t).add(handmadePage{text: "a", repetition: run(1)})
	h.footer.Schema[1].Repetition = parquetformat.Repeated
	_, err := readAs("parquet", h.String(), text("1"))
	failsWith(t, err, "damaged", "starts in the middle of a list")
}

func TestParquetWithAnUnreadableArrowSchemaIsDamaged(t *testing.T) {
	for _, schema := range []string{"", "not base64!", "/////0AEAAAQAAAA"} {
		var out bytes.Buffer
		check(t, parquet.Write(&out, []struct{ Text string }{{"a"}}, parquet.KeyValueMetadata("ARROW:schema", schema)))
		_, err := readAs("parquet", out.String(), Options{})
		failsWith(t, err, "damaged", "its ARROW:schema cannot be read")
	}
}
