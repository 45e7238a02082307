package corpus

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/neardup/neardup/internal/corpus/source"
)

func only(t fataler, c *Loaded, want func(int) bool) string {
	t.Helper()
	var out bytes.Buffer
	check(t, c.WriteSelected(context.Background(), Target{Path: source.Stdio, To: len(c.files)}, &out, keeping(want), false))
	return out.String()
}

func annotated(t fataler, c *Loaded, values func(int, []string) []string) string {
	t.Helper()
	var out bytes.Buffer
	check(t, c.WriteAnnotated(context.Background(), Target{Path: source.Stdio, To: len(c.files)}, &out, addedNames, selecting(nil, values)))
	return out.String()
}

var addedNames = []string{"group", "verdict"}

func addedValues(i int, dst []string) []string {
	ids := [...]string{"007", `5" a,b;c`, "a\tb\r\nc\n", ` "x" `, "=1+1", "<_x0041_&\x01_x0041\x02", `题\`}
	return append(dst, fmt.Sprint(ids[i%len(ids)], i), []string{"", "same"}[i%2])
}

// checkAnnotated demands that the texts and the added values read back exactly.
func checkAnnotated(t *testing.T, c *Loaded, format string) {
	t.Helper()
	out := annotated(t, c, addedValues)
	again, err := readAs(format, out, Options{ID: addedNames[0]})
	check(t, err)
	equal(t, format+" texts", texts(again), texts(c))
	verdicts, err := readAs(format, out, text(addedNames[1]))
	check(t, err)
	for i, id := range ids(again) {
		equal(t, format+" values", []string{id, verdicts.Text(i)}, addedValues(i, nil))
	}
	failsWith(t, again.CheckNames(t.Context(), addedNames), `"group"`, "remove or rename")
}

func TestAnnotatedValuesReadBack(t *testing.T) {
	_, exam := examFile(t, 40_000)
	for _, test := range [][2]string{
		{"csv", fixture(t, "pool.csv")},
		{"csv", "id;text\n" + strings.Repeat("1;a\n", 7)},
		{"tsv", "id\ttext\n" + strings.Repeat("1\t\"a\" b\n", 7)},
		{"parquet", fixture(t, "pool.parquet")},
		{"parquet", exam},
		{"xlsx", fixture(t, "features.xlsx")},
		{"xlsx", editSheet(t, fixture(t, "features.xlsx"), func(string) string { return terseSheet })},
	} {
		var outputs []string
		for _, threads := range []int{1, 5} {
			c, err := readAs(test[0], test[1], Options{Threads: threads})
			check(t, err)
			checkAnnotated(t, c, test[0])
			outputs = append(outputs, annotated(t, c, addedValues))
		}
		if outputs[0] != outputs[1] {
			t.Errorf("%s depends on the threads", test[0])
		}
	}
}

func TestAnnotatedBytes(t *testing.T) {
	for _, test := range []struct {
		name, format, data, want string
		opts                     Options
	}{
		{"text", "text", "a\r\n\nb", "a\tg0\t\r\n\nb\tg1\t", Options{}},
		{"title and short row", "csv", "\uFEFFT\r\nid,text\r\n1\r\n\r\n2,\"b\"", "\uFEFFT\r\nid,text,group,verdict\r\n1,,g0,\r\n\r\n2,\"b\",g1,", Options{}},
		{"long row", "csv", "id,text\n1,a\n2,b,c\n", "id,text,,group,verdict\n1,a,,g0,\n2,b,c,g1,\n", Options{}},
		{"sole column", "csv", "text\na, b\nc\n", "text,group,verdict\n\"a, b\",g0,\nc,g1,\n", Options{}},
		{"no header", "tsv", "a\t1\nb\n", "a\t1\tg0\t\nb\t\tg1\t\n", text("1")},
		{"only a header", "csv", "id,text", "id,text,group,verdict", Options{}},
		{"no bytes", "csv", "", "", Options{}},
		{"open quote", "csv", "text,n\n\"a,1\nb,2\n", "text,n,group,verdict\n\"a,1\nb,2,g1,\n", Options{KeepMalformed: true}},
		{"objects", "jsonl", "{\"text\": \"a\" } \n{}\n{\"te}\n", `{"text": "a","group":"g0","verdict":"" } ` + "\n" + `{"group":"g1","verdict":""}` + "\n{\"te}\n", Options{KeepMalformed: true}},
		{"lists", "jsonl", "[\"a\"]\n[]\n", `["a","g0",""]` + "\n" + `["g1",""]` + "\n", text("1")},
		{"strings", "json", `{"data":[ "a",null]}`, `{"data":[ {"text":"a","group":"g0","verdict":""},{"text":null,"group":"g1","verdict":""}]}`, Options{}},
	} {
		c, err := readAs(test.format, test.data, test.opts)
		check(t, err)
		got := annotated(t, c, func(i int, dst []string) []string { return append(dst, fmt.Sprint("g", i), "") })
		equal(t, test.name, []string{got}, []string{test.want})
	}
}

func TestAnnotatedSheetKeepsItsCells(t *testing.T) {
	c, err := readAs("xlsx", fixture(t, "features.xlsx"), Options{})
	check(t, err)
	book, err := excelize.OpenReader(strings.NewReader(annotated(t, c, addedValues)))
	check(t, err)
	formula, err := book.GetCellFormula("题库", "E5")
	check(t, err)
	rows, err := book.GetRows("题库")
	check(t, err)
	column := slices.Index(rows[1], "group")
	if formula == "" || len(rows[0]) != 1 || column < 0 || rows[2][column] != "0070" {
		t.Errorf("got the formula %q and the rows %q", formula, rows)
	}
}

func TestAnnotateRefusals(t *testing.T) {
	in, err := Find([]string{source.Stdio}, Options{Format: "document"})
	check(t, err)
	failsWith(t, in.CheckAnnotate(), "one document")

	for _, test := range [][3]string{
		{"csv", "text,Verdict\na,b\n", `"Verdict"`},
		{"json", "[\n" + strings.Repeat(`{"text":"group"},`+"\n", 200) + `{"group":1}]`, "line 202"},
	} {
		c, err := readAs(test[0], test[1], Options{})
		check(t, err)
		failsWith(t, c.WriteAnnotated(t.Context(), Target{Path: source.Stdio, To: 1}, io.Discard, addedNames, selecting(nil, addedValues)), test[2], "remove or rename")
	}
}

func TestWhatIsNoCopyHasOnlyTheRecords(t *testing.T) {
	for _, test := range [][3]string{
		{"text", "\na\r\n\nb\n \nc", "a\r\nc\n"},
		{"csv", "T\nid,text\r\n,\r\n1,\"a\n\n\"\r\n2,b\r\n\r\n3,c\r\n\r\n", "T\nid,text\r\n1,\"a\n\n\"\r\n3,c\r\n"},
		{"csv", "Hi, what\nb\nHi; who\nd\ne\n", "\"Hi, what\"\n\"Hi; who\"\n"},
		{"jsonl", "{\n\"text\":1\n}\n\n{\"text\":2} {\"text\":3}", "{\n\"text\":1\n}\n{\"text\":3}\n"},
		{"json", `{"data":["a","b","c"]}`, `{"data":["a","c"]}`},
	} {
		c, err := readAs(test[0], test[1], Options{})
		check(t, err)
		equal(t, test[0], []string{only(t, c, without(1, 3, 4))}, test[2:])
	}

	c, err := readAs("xlsx", workbookOf(t, [][]any{{"text"}, {"a"}, {"b"}, {"c"}}), Options{})
	check(t, err)
	c, err = readAs("xlsx", only(t, c, without(1)), Options{})
	check(t, err)
	equal(t, "rows", append(texts(c), c.Place(1)), []string{"a", "c", "standard input, row 3"})
}

func TestFileWithoutRecordsReadsBackAndJoins(t *testing.T) {
	const record = `{"id":"1","n":2,"text":"a"}`
	opts := Options{Text: []string{"text"}, ID: "id", Rank: "id"}
	_, otherSchema := examFile(t, 0)
	oneRow := parquetOf(t, struct {
		ID   string `parquet:"id"`
		Text string `parquet:"text"`
	}{"1", "a"})
	for _, test := range []struct {
		format, data string
		empties      []string
	}{
		{"csv", "id;text\n1;a\n", []string{"", "text,old,id"}},
		{"tsv", "Title\nid\ttext\n1\ta\n", []string{""}},
		{"jsonl", record + "\n", []string{"", "[]"}},
		{"json", `{"v":[1],"data":[` + record + `]}`, []string{"", " [ ] ", `{"data":[]}`}},
		{"parquet", oneRow, nil},
		{"xlsx", workbookOf(t, [][]any{{"A cover"}, {"of two rows"}}, [][]any{{"id", "text"}, {1, "a"}}), []string{workbookOf(t, nil)}},
	} {
		t.Run(test.format, func(t *testing.T) {
			full, err := readAs(test.format, test.data, opts)
			check(t, err)
			for _, empty := range append(test.empties, only(t, full, without(0))) {
				c, err := readAs(test.format, empty, opts)
				check(t, err)
				ranks, err := c.Ranks(t.Context())
				check(t, err)
				equal(t, "records and ranks", []int{c.Len(), len(ranks)}, []int{0, 0})
				for _, out := range []string{written(t, c, source.Stdio, without()), only(t, c, without()), annotated(t, c, addedValues)} {
					c, err := readAs(test.format, out, opts)
					check(t, err)
					equal(t, "texts", texts(c), nil)
				}
				if test.format == "xlsx" {
					continue
				}
				create(t, files{"a." + test.format: empty, "b." + test.format: test.data, "c." + test.format: empty})
				c, err = readPaths(opts, ".")
				check(t, err)
				equal(t, "joined", []string{written(t, c, source.Stdio, without())}, []string{written(t, full, source.Stdio, without())})
			}
		})
	}

	create(t, files{"a.parquet": otherSchema, "b.parquet": oneRow})
	c, err := readPaths(Options{}, ".")
	check(t, err)
	c, err = readAs("parquet", written(t, c, source.Stdio, without()), opts)
	check(t, err)
	equal(t, "ids", ids(c), []string{"1"})
}
