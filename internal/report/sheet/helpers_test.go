package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/difference"
)

// The report's columns.
const (
	idColumn, matchIDColumn                     = 0, 1
	textColumn, matchTextColumn, decisionColumn = 6, 7, 8
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v, want an error with %q", err, part)
		}
	}
}

func held(id, matchID, text, matchText string) report.Entry {
	return report.Entry{ID: id, MatchID: matchID, Verdict: verdict.Similar, Similarity: 0.75, Text: text, MatchText: matchText}
}

func plainRows(n int) []report.Entry {
	rows := make([]report.Entry, n)
	for i := range rows {
		text := fmt.Sprint("花呗第", i, "期怎么还")
		rows[i] = held(strconv.Itoa(2*i+2), strconv.Itoa(2*i+1), text+"款", text)
	}
	return rows
}

// awkwardRows have ids and texts that spreadsheets change.
func awkwardRows() []report.Entry {
	long := strings.Repeat("很长的文章。", 200)
	return []report.Entry{
		held("2", "1", "花呗怎么还款", "花呗怎么还"),
		held("007", "0042", "=1+1 是几", "'+1 是几"),
		held("7", "42", "say \"hi\",\r\nthen; go", " say hi\tthen go "),
		held("1234567890123456781", "1234567890123456701", "题干\x1f选项甲", "题干\x1f选项乙"),
		held("1234567890123456782", "1234567890123456701", long+"甲"+long, long+"乙"+long),
		held("-5", "12e3", "0100", "true"),
		held("q", "q", "㨃²好看吗😀", "好・看吗"),
		held("q", "q", "借呗怎么开通", "借呗怎样开通"),
	}
}

// dedup writes a report and its companion, an hour ago.
func dedup(t testing.TB, path string, rows []report.Entry) {
	format, err := report.FormatOf(path)
	check(t, err)
	var sheet, beside bytes.Buffer
	check(t, report.Write(t.Context(), &sheet, format, 1, report.Rows{Count: len(rows)}, func(_, i int) report.Row {
		r := report.Row{ID: rows[i].ID, MatchID: rows[i].MatchID, Verdict: rows[i].Verdict.String(), Action: "held", Similarity: rows[i].Similarity}
		r.Text, r.MatchText = difference.Excerpts(rows[i].Text, rows[i].MatchText, 160)
		if rows[i].Decided {
			r.Action, r.Decision = "dropped", "same"
		}
		return r
	}))
	header := companion.Header{ReportHash: xxhash.Sum64(sheet.Bytes())}
	header.Search = &companion.Search{Drop: verdict.Same}
	contents := companion.Contents{Header: header, Rows: report.Rows{Count: len(rows)}, Row: func(_, i int) report.Entry { return rows[i] }}
	check(t, contents.Write(t.Context(), &beside, 1))
	write(t, path, sheet.String())
	write(t, companion.PathOf(path), beside.String())
	age(t, companion.PathOf(path), time.Hour)
}

func write(t testing.TB, path, contents string) {
	check(t, os.WriteFile(path, []byte(contents), 0o666))
}

func age(t testing.TB, path string, by time.Duration) {
	check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

// A grid is a sheet that is open in a spreadsheet. Row 0 is the header.
type grid [][]string

// start runs dedup in a new current directory, opens r.csv, and fills its
// decisions from the top.
func start(t testing.TB, rows []report.Entry, decisions ...string) grid {
	t.Chdir(t.TempDir())
	dedup(t, "r.csv", rows)
	data, err := os.ReadFile("r.csv")
	check(t, err)
	g, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).ReadAll()
	check(t, err)
	for i, d := range decisions {
		g[i+1][decisionColumn] = d
	}
	return g
}

func (g grid) text(separator rune) string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma, w.UseCRLF = separator, true
	_ = w.WriteAll(g) // a Builder never fails
	return out.String()
}

func (g grid) save(t testing.TB) { write(t, "r.csv", g.text(',')) }

// only keeps the columns given, in that order.
func (g grid) only(columns ...int) grid {
	out := make(grid, len(g))
	for i, row := range g {
		for _, c := range columns {
			out[i] = append(out[i], row[c])
		}
	}
	return out
}

func (g grid) replace(pairs ...string) grid {
	for _, row := range g {
		for c := range row {
			row[c] = strings.NewReplacer(pairs...).Replace(row[c])
		}
	}
	return g
}

func importFrom(t testing.TB, path string) (Result, error) {
	return importInto(t, path, "d.jsonl", "")
}

func importInto(t testing.TB, path, decisions, encoding string) (Result, error) {
	run, err := companion.Read(t.Context(), path, 2)
	check(t, err)
	return Import(t.Context(), run, path, decisions, encoding, 2)
}

func mustImport(t testing.TB, want Result) {
	t.Helper()
	got, err := importFrom(t, "r.csv")
	check(t, err)
	got.Run = want.Run
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func recorded(t testing.TB) []decision.Decision {
	j, err := journal.Read(t.Context(), "d.jsonl", 1)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	check(t, err)
	return j.Decisions
}
