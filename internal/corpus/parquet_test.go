package corpus

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/neardup/neardup/internal/corpus/source"
)

// pool.parquet holds pool.csv and some typed columns, as pyarrow saves them.
func TestParquetColumns(t *testing.T) {
	data := fixture(t, "pool.parquet")
	table, err := readAs("csv", fixture(t, "pool.csv"), Options{ID: "id"})
	check(t, err)
	c, err := readAs("parquet", data, Options{ID: "id"})
	check(t, err)
	equal(t, "texts", texts(c), texts(table))
	equal(t, "ids", ids(c), ids(table))

	c, err = readAs("parquet", data, Options{Text: []string{"price", "replies.says"}, ID: "3"})
	check(t, err)
	equal(t, "texts", texts(c)[:3], []string{"-0.25", "0.00\x1fBy card or transfer", "0.25\x1f联系客服\x1f联系客服"})
	equal(t, "id and place", []string{ids(c)[1], c.Place(1)}, []string{"9223372036854775809", "standard input, row 2"})

	_, err = readAs("parquet", data, text("nope"))
	failsWith(t, err, `"id"  such as "007"`, `"replies.says"`)
	_, err = readAs("parquet", data[:len(data)-9], Options{KeepMalformed: true})
	failsWith(t, err, "cut short")
}

func TestParquetKeepsSchemaAndMetadata(t *testing.T) {
	data := fixture(t, "pool.parquet")
	c, err := readAs("parquet", data, Options{})
	check(t, err)
	before, err := parquet.OpenFile(strings.NewReader(data), int64(len(data)))
	check(t, err)
	for rows, keep := range map[int64]func(int) bool{4: without(2), 0: without(0, 1, 2, 3, 4)} {
		out := written(t, c, source.Stdio, keep)
		after, err := parquet.OpenFile(strings.NewReader(out), int64(len(out)))
		check(t, err)
		a, b := before.Metadata(), after.Metadata()
		if b.NumRows != rows || !reflect.DeepEqual(a.Schema, b.Schema) ||
			!reflect.DeepEqual(a.KeyValueMetadata, b.KeyValueMetadata) {
			t.Errorf("got %+v, want %d rows and the schema and metadata of %+v", b, rows, a)
		}
	}
}

func TestEveryFieldOfParquetPassesOverBinaryColumns(t *testing.T) {
	type row struct {
		Picture []byte `parquet:"picture"`
		Caption string `parquet:"zeta"`
		Sound   []byte `parquet:"sound"`
	}
	c, err := readAs("parquet", parquetOf(t, row{[]byte("\x89PNG"), "a cat", []byte("\xff")}), Options{EveryField: true})
	check(t, err)
	if text := texts(c)[0]; !strings.Contains(text, "\x1fa cat\x1f") {
		t.Errorf("got %q", text)
	}
	_, err = readAs("parquet", parquetOf(t, row{Caption: "caf\xe9"}), Options{EveryField: true})
	failsWith(t, err, "not UTF-8")
}

type examRow struct {
	Text    *string  `parquet:"text,optional,snappy"`
	Options []string `parquet:"options,list"`
	Kind    string   `parquet:"kind,dict"`
}

func parquetOf[T any](t fataler, rows ...T) string {
	var out bytes.Buffer
	check(t, parquet.Write(&out, rows))
	return out.String()
}

func examFile(t fataler, n int, options ...parquet.WriterOption) (rows []examRow, data string) {
	for i := range n {
		row := examRow{Kind: fmt.Sprint(i / 1000), Options: slices.Repeat([]string{fmt.Sprint("option ", i)}, i%4)}
		if i%10 != 0 {
			row.Text = new(fmt.Sprint("the text of question number ", i))
		}
		rows = append(rows, row)
	}
	var out bytes.Buffer
	check(t, parquet.Write(&out, rows, options...))
	return rows, out.String()
}

// The pages of the columns end at different rows, and there are many tasks.
func TestParquetAcrossPagesAndFiles(t *testing.T) {
	rows, first := examFile(t, 40_000, parquet.DataPageVersion(1), parquet.PageBufferSize(5000))
	_, second := examFile(t, 40_000, parquet.MaxRowsPerRowGroup(15_000))
	create(t, files{"a.parquet": first, "b.parquet": second})
	rows = append(rows, rows...)
	keep := func(i int) bool { return i%7 != 0 && (i < 40_000 || i >= 56_000) }

	var outputs []string
	for _, threads := range []int{1, 6} {
		c, err := readPaths(Options{Threads: threads}, ".")
		check(t, err)
		for i, row := range rows {
			want := ""
			if row.Text != nil {
				want = *row.Text + "\x1f" + strings.Join(row.Options, "\x1f")
			}
			equal(t, "text", []string{c.Text(i)}, []string{strings.TrimSuffix(want, "\x1f")})
		}
		outputs = append(outputs, written(t, c, source.Stdio, keep))
	}
	if outputs[0] != outputs[1] {
		t.Error("the output depends on the threads")
	}
	got, err := parquet.Read[examRow](strings.NewReader(outputs[0]), int64(len(outputs[0])))
	check(t, err)
	spell := func(rows []examRow) (all []string) {
		for _, row := range rows {
			all = append(all, fmt.Sprint(reflect.Indirect(reflect.ValueOf(row.Text)), row.Options, row.Kind))
		}
		return all
	}
	equal(t, "rows", spell(got), kept(spell(rows), keep))
}

func FuzzParquet(f *testing.F) {
	_, data := examFile(f, 9)
	f.Add(data)
	f.Add(fixture(f, "pool.parquet"))
	for _, name := range []string{"duckdb_v2_int32.parquet", "nullcol.parquet", "rangeindex.parquet"} {
		sample, err := os.ReadFile(filepath.Join(parquetData, name))
		check(f, err)
		f.Add(string(sample))
	}
	f.Fuzz(func(t *testing.T, data string) {
		readAnything(t, "parquet", data, Options{ID: "3", Rank: "4"})
		readAnything(t, "parquet", data, text("1"))
	})
}
