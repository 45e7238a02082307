package report

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
	"github.com/neardup/neardup/internal/testutil/property"
)

var formats = []Format{CSV, TSV, JSONL, XLSX}

func sample() Row {
	return Row{"1000017", "20345", "similar", "held", 0.75, "今 → 明", "今天是什么日子请告诉我一下好吗", "明天是什么日子请告诉我一下好吗", "", "reaches the threshold", 0.5}
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func render(t rapid.TB, f Format, rows ...Row) []byte {
	var out bytes.Buffer
	must(t, Write(context.Background(), &out, f, 2, Rows{Count: len(rows)}, func(_, i int) Row { return rows[i] }))
	return out.Bytes()
}

// readBack parses a report with a reader that shares no code with the writer,
// and returns the rows below the header.
func readBack(t rapid.TB, f Format, data []byte) (rows [][]string) {
	var err error
	switch f {
	case CSV, TSV:
		r := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte(byteOrderMark))))
		r.Comma = map[Format]rune{CSV: ',', TSV: '\t'}[f]
		rows, err = r.ReadAll()
		for _, row := range rows {
			for i, cell := range row {
				if looksLikeFormula(cell) {
					row[i] = cell[1:]
				}
			}
		}
	case JSONL:
		rows = [][]string{header}
		for line := range bytes.Lines(data) {
			var object map[string]any
			must(t, json.Unmarshal(line, &object))
			object["similarity"] = fmt.Sprintf("%.6f", object["similarity"].(float64))
			if object["likelihood"] == nil {
				object["likelihood"] = ""
			} else {
				object["likelihood"] = fmt.Sprintf("%.6f", object["likelihood"].(float64))
			}
			var row []string
			for _, key := range rows[0] {
				row = append(row, object[key].(string))
			}
			rows = append(rows, row)
		}
	case XLSX:
		rows, err = openBook(t, data).GetRows(reportTable.sheet)
		for i, row := range rows {
			rows[i] = append(row, make([]string, len(reportTable.columns)-len(row))...)
		}
	}
	must(t, err)
	if !slices.Equal(rows[0], header) {
		t.Fatalf("the header is %q", rows[0])
	}
	return rows[1:]
}

func openBook(t rapid.TB, data []byte) *excelize.File {
	book, err := excelize.OpenReader(bytes.NewReader(data))
	must(t, err)
	return book
}

func TestFormatOf(t *testing.T) {
	for path, want := range map[string]Format{"a.csv": CSV, "a.b.TSV": TSV, "a.JsonL": JSONL, "a.xlsx": XLSX, "a.csv.gz": "", "csv": "", "a.csv/b": ""} {
		got, err := FormatOf(path)
		if got != want || (err != nil && strings.Contains(err.Error(), ".jsonl")) != (want == "") {
			t.Errorf("FormatOf(%q) = %q, %v", path, got, err)
		}
	}
}

func TestLayout(t *testing.T) {
	row := Row{"007", "-1", "conflict", "held", 2. / 3, "a,b", `=say "hi"`, "\t@你好", "", "why", 0.25}
	for f, want := range map[Format]string{
		CSV: "\ufeffid,match_id,verdict,action,similarity,difference,text,match_text,decision,reason,likelihood\n" +
			"007,'-1,conflict,held,0.666667,\"a,b\",\"'=say \"\"hi\"\"\",\"'\t@你好\",,why,0.250000\n",
		TSV: "\ufeffid\tmatch_id\tverdict\taction\tsimilarity\tdifference\ttext\tmatch_text\tdecision\treason\tlikelihood\n" +
			"007\t'-1\tconflict\theld\t0.666667\ta,b\t\"'=say \"\"hi\"\"\"\t\"'\t@你好\"\t\twhy\t0.250000\n",
		JSONL: `{"id":"007","match_id":"-1","verdict":"conflict","action":"held","similarity":0.666667,` +
			`"difference":"a,b","text":"=say \"hi\"","match_text":"\t@你好","decision":"","reason":"why","likelihood":0.250000}` + "\n",
	} {
		if got := string(render(t, f, row)); got != want {
			t.Errorf("%s:\n got %q\nwant %q", f, got, want)
		}
	}
}

func TestAwkwardTextReadsBack(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("=+-@' \t\r\n\",;\\<&0a你😀"))).
		Filter(func(s string) bool { return !strings.Contains(s, "\r\n") }) // encoding/csv reads it as \n
	property.Check(t, func(t *rapid.T) {
		f, id, a, b := rapid.SampledFrom(formats).Draw(t, "format"), text.Draw(t, "id"), text.Draw(t, "a"), text.Draw(t, "b")
		got := readBack(t, f, render(t, f, Row{id, "1234567890123456789", "same", "dropped", 1, "", a, b, "", "", 0}))
		want := []string{id, "1234567890123456789", "same", "dropped", "1.000000", "", a, b, "", "", ""}
		if len(got) != 1 || !slices.Equal(got[0], want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestColumnsAreDivided(t *testing.T) {
	for _, f := range formats {
		got := readBack(t, f, render(t, f, Row{Difference: "[→\x1f乙]", Text: "题\x1f甲\x1f乙", MatchText: "题\x1f甲"}))[0][5:8]
		if want := []string{"[→ │ 乙]", "题 │ 甲 │ 乙", "题 │ 甲"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", f, got)
		}
	}
}

func TestOrderAtAnyThreadCount(t *testing.T) {
	for _, f := range formats {
		for _, n := range []int{0, reportRowsPerPiece, 2*reportRowsPerPiece + 1} {
			var outputs [2]bytes.Buffer
			for run, threads := range []int{1, 3} {
				scratch := make([][]byte, threads) // overwritten by each call, as the contract allows
				must(t, Write(t.Context(), &outputs[run], f, threads, Rows{Count: n}, func(worker, i int) Row {
					scratch[worker] = strconv.AppendInt(scratch[worker][:0], int64(i), 10)
					return Row{ID: unsafe.String(&scratch[worker][0], len(scratch[worker]))}
				}))
			}
			rows := readBack(t, f, outputs[0].Bytes())
			if len(rows) != n || !bytes.Equal(outputs[0].Bytes(), outputs[1].Bytes()) {
				t.Fatalf("%s: %d of %d rows, or bytes that depend on the threads", f, len(rows), n)
			}
			for i, row := range rows {
				if row[0] != strconv.Itoa(i) {
					t.Fatalf("%s: row %d has id %s", f, i, row[0])
				}
			}
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFailuresComeBack(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	row := func(int, int) Row { return sample() }
	for _, f := range formats {
		if err := Write(t.Context(), fullDisk{}, f, 2, Rows{Count: 10}, row); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%s on a full disk: %v", f, err)
		}
		if err := Write(cancelled, io.Discard, f, 2, Rows{Count: 10}, row); !errors.Is(err, context.Canceled) {
			t.Errorf("%s when cancelled: %v", f, err)
		}
	}
}

func TestWorkbookCells(t *testing.T) {
	book := openBook(t, render(t, XLSX, Row{ID: "007", Similarity: 0.7, Text: "=1+1"}))
	for cell, want := range map[string]excelize.CellType{"A2": excelize.CellTypeInlineString, "E2": excelize.CellTypeUnset, "G2": excelize.CellTypeInlineString} {
		if got, err := book.GetCellType(reportTable.sheet, cell); got != want || err != nil {
			t.Errorf("%s has type %v (%v), want %v", cell, got, err, want)
		}
	}
	if panes, err := book.GetPanes(reportTable.sheet); !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v, %v", panes, err)
	}
	lists, err := book.GetDataValidations(reportTable.sheet)
	if err != nil || len(lists) != 1 || lists[0].Sqref != "I2:I2" || !strings.Contains(lists[0].Formula1, "same,different,new") {
		t.Errorf("the decision has no drop-down list: %+v, %v", lists, err)
	}
	if names := book.GetDefinedName(); len(names) != 1 || names[0].RefersTo != "'report'!$A$1:$K$2" {
		t.Errorf("the filter has the range %+v", names)
	}
}

// A signal ends the process at once, so nothing could remove a scratch file.
func TestWorkbookNeedsNoScratchFile(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	const n = 3 * reportRowsPerPiece
	row := Row{Text: strings.Repeat("长", 2000)}
	must(t, Write(t.Context(), io.Discard, XLSX, 1, Rows{Count: n}, func(_, i int) Row {
		if i == n-1 {
			if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
				t.Errorf("found %v, %v", left, err)
			}
		}
		return row
	}))
}

func TestWorkbookLimitsAreErrors(t *testing.T) {
	for n, row := range map[int]Row{xlsx.MaxTableRows + 1: sample(), 1: {Text: strings.Repeat("😀", 1<<14)}} {
		err := Write(t.Context(), io.Discard, XLSX, 2, Rows{Count: n}, func(int, int) Row { return row })
		if err == nil || !strings.Contains(err.Error(), ".csv") {
			t.Errorf("%d rows: got %v", n, err)
		}
	}
}

func TestSimilarityIsRoundedLikeStrconv(t *testing.T) {
	// 128 gives exact ties, and its multiples of 5 ties that binary just misses.
	for _, union := range []int{1, 3, 7, 128, 640, 3200, 16000, 80000, 99991} {
		for shared := range union + 1 {
			similarity := float64(shared) / float64(union)
			if got, want := string(appendSimilarity(nil, similarity)), strconv.FormatFloat(similarity, 'f', 6, 64); got != want {
				t.Fatalf("%d/%d: got %s, want %s", shared, union, got, want)
			}
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	row := sample()
	for _, f := range formats {
		b.Run(string(f), func(b *testing.B) {
			for b.Loop() {
				must(b, Write(b.Context(), io.Discard, f, 1, Rows{Count: 200_000}, func(int, int) Row { return row }))
			}
		})
	}
}

var header = strings.Split("id,match_id,verdict,action,similarity,difference,text,match_text,decision,reason,likelihood", ",")
