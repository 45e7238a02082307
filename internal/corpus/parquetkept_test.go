package corpus

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	parquetformat "github.com/parquet-go/parquet-go/format"
)

var parquetData = filepath.Join("..", "..", "testdata", "parquet")

// cleaned returns a file of testdata/parquet without its second row.
func cleaned(t *testing.T, name string) string {
	c, err := readPaths(Options{}, filepath.Join(parquetData, name))
	check(t, err)
	return written(t, c, stdio, without(1))
}

func columnOf(t *testing.T, data, name string) []string {
	c, err := readAs("parquet", data, text(name))
	check(t, err)
	return texts(c)
}

// opened goes by the library alone.
func opened(t fataler, data string) *parquet.File {
	f, err := parquet.OpenFile(strings.NewReader(data), int64(len(data)))
	check(t, err)
	return f
}

// allMetadata returns the keys and values, with Arrow's schema out of its base64.
func allMetadata(t *testing.T, data string) (all string) {
	for _, entry := range opened(t, data).Metadata().KeyValueMetadata {
		decoded, _ := base64.StdEncoding.DecodeString(entry.Value)
		all += entry.Key + entry.Value + string(decoded)
	}
	return all
}

func TestParquetWideDeltas(t *testing.T) {
	got := columnOf(t, cleaned(t, "duckdb_v2_int32.parquet"), "crc")
	equal(t, "as DuckDB reads them", got[:5], []string{"0", "1609286226", "594548422", "2605351676", "1180446548"})
}

func TestParquetNullColumn(t *testing.T) {
	out := cleaned(t, "nullcol.parquet")
	equal(t, "texts", columnOf(t, out, "text"), []string{"alpha one", "beta two"})
	meta := opened(t, out).Metadata()
	stored := []parquetformat.Type{meta.Schema[2].Type.V, meta.RowGroups[0].Columns[1].MetaData.Type}
	equal(t, "types in schema and chunk", stored, []parquetformat.Type{parquetformat.Int32, parquetformat.Int32})
	equal(t, "columns, since the index only counts rows", []int{len(meta.Schema) - 1}, []int{2})
}

func TestParquetRangeIndexBecomesAColumn(t *testing.T) {
	out := cleaned(t, "rangeindex.parquet")
	equal(t, "index", columnOf(t, out, "qid"), []string{"101", "103", "104"})
	metadata := allMetadata(t, out)
	if strings.Count(metadata, `"index_columns": ["qid"]`) != 2 || strings.Contains(metadata, `"range"`) {
		t.Errorf("pandas' and Arrow's metadata should both name the column, and neither the range: %q", metadata)
	}
}

// A markedRow has its marker in every column.
type markedRow struct {
	Text     string            `parquet:"text"`
	Number   int64             `parquet:"number"`
	Optional *string           `parquet:"optional,optional"`
	Kind     string            `parquet:"kind,dict"`
	Category string            `parquet:"category,dict"`
	Fixed    [8]byte           `parquet:"fixed,dict"`
	List     []string          `parquet:"list,list"`
	Map      map[string]string `parquet:"map"`
}

var categorical = parquet.KeyValueMetadata("pandas",
	`{"columns": [{"field_name": "category", "pandas_type": "categorical"}]}`)

// markedFile has the markers in all places where a writer tells of its rows.
func markedFile(t *testing.T, random *rand.Rand, markers []string) string {
	var rows []markedRow
	for _, m := range markers {
		rows = append(rows, markedRow{
			m, int64(binary.LittleEndian.Uint64([]byte(m))), &m, m, m, [8]byte([]byte(m)),
			slices.Repeat([]string{m}, random.IntN(4)), map[string]string{m: m},
		})
	}
	codecs := []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Lz4Raw}
	least, greatest := slices.Min(markers), slices.Max(markers)
	var out bytes.Buffer
	check(t, parquet.Write(&out, rows,
		parquet.Compression(codecs[random.IntN(len(codecs))]),
		parquet.DataPageVersion(1+random.IntN(2)),
		parquet.DataPageStatistics(true),
		parquet.PageBufferSize(1+random.IntN(500)),
		parquet.MaxRowsPerRowGroup(1+random.Int64N(200)),
		categorical,
		parquet.KeyValueMetadata("geo", fmt.Sprintf(`{"columns": {"fixed": {"bbox": [%q, %q]}}}`, least, greatest)),
		parquet.KeyValueMetadata("hoodie_min_record_key", least),
		parquet.KeyValueMetadata("hoodie_max_record_key", greatest),
	))
	return out.String()
}

// unpackedParquet returns the file's bytes, followed by those of each page.
func unpackedParquet(t *testing.T, data string) string {
	p, err := openParquet(&file{sourceFile: &sourceFile{readerAt: strings.NewReader(data), length: len(data)}})
	check(t, err)
	all := []byte(data)
	for _, group := range p.footer.RowGroups {
		for i, column := range group.Columns {
			c, err := openChunk(p.reader(), p.stored[i], column.Chunk, maxUnpackedBytes)
			check(t, err)
			for _, page := range append(c.pages, c.dictionary) {
				body, err := c.unpack(page, new(pageBuffer))
				check(t, err)
				all = append(all, body.values...)
			}
		}
	}
	return string(all)
}

func TestParquetHasNothingOfRowsLeftOut(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		inputs, markers := files{}, []string(nil)
		for i := range 1 + random.IntN(3) {
			first := len(markers)
			for range 1 + random.IntN(100) {
				markers = append(markers, fmt.Sprintf("<%06d>", len(markers)))
			}
			inputs[fmt.Sprint(i, ".parquet")] = markedFile(t, random, markers[first:])
		}
		create(t, inputs)
		c, err := readPaths(Options{Threads: 1 + random.IntN(3)}, ".")
		check(t, err)
		dropped := random.Perm(len(markers))[:random.IntN(len(markers)+1)]
		isDropped := func(i int) bool { return slices.Contains(dropped, i) }
		for _, keep := range []func(int) bool{without(dropped...), isDropped} {
			out := unpackedParquet(t, only(t, c, keep))
			found := kept(markers, func(i int) bool { return strings.Contains(out, markers[i]) })
			equal(t, fmt.Sprint("the markers with the seed ", seed), found, kept(markers, keep))
		}
	}
}

func TestParquetCategoriesKeepTheirOrder(t *testing.T) {
	var rows []markedRow
	for _, level := range []string{"low", "medium", "high", "top", "high", "low"} {
		rows = append(rows, markedRow{Category: level})
	}
	var in bytes.Buffer
	check(t, parquet.Write(&in, rows, categorical))
	c, err := readAs("parquet", in.String(), Options{})
	check(t, err)
	pages := opened(t, written(t, c, stdio, without(0, 1))).Root().Column("category").Pages()
	defer pages.Close()
	page, err := pages.ReadPage()
	check(t, err)
	var got []string
	for i := range page.Dictionary().Len() {
		got = append(got, page.Dictionary().Index(int32(i)).String())
	}
	equal(t, "categories", got, []string{"low", "high", "top"})
}
