package corpus

import (
	"bytes"
	"encoding/base64"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/neardup/neardup/internal/corpus/source"
)

var parquetData = filepath.Join("..", "..", "testdata", "parquet")

// cleaned returns a file of testdata/parquet without its second row.
func cleaned(t *testing.T, name string) string {
	c, err := readPaths(Options{}, filepath.Join(parquetData, name))
	check(t, err)
	return written(t, c, source.Stdio, without(1))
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

func TestParquetCategoriesKeepTheirOrder(t *testing.T) {
	type row struct {
		Text     string `parquet:"text"`
		Category string `parquet:"category,dict"`
	}
	var rows []row
	for _, level := range []string{"low", "medium", "high", "top", "high", "low"} {
		rows = append(rows, row{Category: level})
	}
	categorical := parquet.KeyValueMetadata("pandas",
		`{"columns": [{"field_name": "category", "pandas_type": "categorical"}]}`)
	var in bytes.Buffer
	check(t, parquet.Write(&in, rows, categorical))
	c, err := readAs("parquet", in.String(), Options{})
	check(t, err)
	got := firstCategories(t, written(t, c, source.Stdio, without(0, 1)))
	equal(t, "categories", got, []string{"low", "high", "top"})
}

func TestParquetOrderOutlivesTheRowGroupThatGaveIt(t *testing.T) {
	type row struct {
		Text     string `parquet:"text"`
		Category string `parquet:"category,dict"`
	}
	var rows []row
	for _, level := range strings.Fields("low medium high  high high medium  medium low low") {
		rows = append(rows, row{Category: level})
	}
	ordered := parquet.KeyValueMetadata("pandas",
		`{"columns": [{"field_name": "category", "pandas_type": "categorical", "metadata": {"ordered": true}}]}`)
	var in bytes.Buffer
	check(t, parquet.Write(&in, rows, ordered, parquet.MaxRowsPerRowGroup(3)))
	c, err := readAs("parquet", in.String(), Options{})
	check(t, err)
	got := firstCategories(t, written(t, c, source.Stdio, without(0, 1, 2)))
	equal(t, "categories", got, []string{"low", "medium", "high"})
}

// firstCategories returns the dictionary of the first row group.
func firstCategories(t *testing.T, data string) (got []string) {
	pages := opened(t, data).Root().Column("category").Pages()
	defer pages.Close()
	page, err := pages.ReadPage()
	check(t, err)
	for i := range page.Dictionary().Len() {
		got = append(got, page.Dictionary().Index(int32(i)).String())
	}
	return got
}
