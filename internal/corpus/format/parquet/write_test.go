package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// parsed returns data as a file that has been read.
func parsed(t *testing.T, data string) *batch.File {
	opts := reading.Options{Threads: 1, Stdin: strings.NewReader(data)}
	contents, err := source.Load(t.Context(), source.NewInput(source.Stdio, nil, Format.Kind, opts), opts, new(source.Budget))
	check(t, err)
	f := batch.NewInMemory(contents)
	check(t, Format.Parse(t.Context(), f, opts))
	return f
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

// unpacked returns the file's bytes, followed by those of each page.
func unpacked(t *testing.T, data string) string {
	p, err := open(parsed(t, data))
	check(t, err)
	all := []byte(data)
	for _, group := range p.footer.RowGroups {
		for i, column := range group.Columns {
			c, err := openChunk(p.Reader(), p.stored[i], column.Chunk, source.UnpackedLimit(0))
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

func TestAnOutputHasNothingOfRowsLeftOut(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var files []*batch.File
		var markers []string
		for range 1 + random.IntN(3) {
			first := len(markers)
			for range 1 + random.IntN(100) {
				markers = append(markers, fmt.Sprintf("<%06d>", len(markers)))
			}
			f := parsed(t, markedFile(t, random, markers[first:]))
			f.First = first
			files = append(files, f)
		}
		threads := 1 + random.IntN(3)
		some := random.Perm(len(markers))[:random.IntN(len(markers)+1)]
		for _, keepsThose := range []bool{false, true} {
			keep := func(i int) bool { return slices.Contains(some, i) == keepsThose }
			var written strings.Builder
			check(t, Format.Write(t.Context(), format.Output{
				Writer: &written, Files: files, Model: files[0], Threads: threads,
				Selection: func(int, int) (format.Selected, error) { return format.Selected{Keep: keep}, nil },
			}))
			out := unpacked(t, written.String())
			for i, marker := range markers {
				if strings.Contains(out, marker) != keep(i) {
					t.Fatalf("with the seed %d, %s is kept: %v, but the output says otherwise", seed, marker, keep(i))
				}
			}
		}
	}
}

// The library prints its warning about spare strings past os.Stderr, where no test sees it.
func TestPaddingIsNotTakenForStrings(t *testing.T) {
	page := append([]byte("\x01\x00\x00\x00a"), make([]byte, 8)...)
	values, err := new(pageBuffer).values(parquet.ByteArrayType, parquet.Plain.Encoding(), page, 1, 1)
	check(t, err)
	_, offsets := values.Data()
	if !slices.Equal(offsets, []uint32{0, 1}) {
		t.Errorf("got the offsets %v for one letter", offsets)
	}
}
