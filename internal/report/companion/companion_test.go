package companion

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/testutil/property"
	"github.com/neardup/neardup/internal/text/content"
)

// What testdata/v1.csv.neardup holds. Users have such files: never change it.
func version1() File {
	return File{
		Header: Header{
			Command: []string{"dedup", "题库.txt", "-o", "clean.txt"}, Directory: "/data", Decisions: "decisions.jsonl", Records: 9,
			Preset: "question", Shingle: "char:2", Threshold: 0.7, Verbatim: true, Ignore: []string{`^\d+\.`}, ReportHash: 1<<64 - 1,
		},
		Rows: []report.Entry{
			{ID: "3", MatchID: "1", Verdict: verdict.Same, Dropped: true, Similarity: 1, Text: "花呗怎么还", MatchText: "花呗怎么还"},
			{ID: "4", MatchID: "1", Verdict: verdict.Similar, Against: true, Similarity: 0.8, Text: "花呗怎么还款", MatchText: "花呗怎么还"},
			{ID: "a.txt:9", MatchID: "007", Verdict: verdict.None, Dropped: true, Decided: true, Similarity: 1. / 3, Text: "say \"hi\"\n", MatchText: "a\x1fb\\"},
		},
		Imports: []Import{{SheetHash: 42, Encoding: "gb18030", Judgements: map[int]decision.Judgement{1: decision.Different}}},
	}
}

func contentsOf(h Header, rows []report.Entry) *Contents {
	h.Search = new(Search)
	return &Contents{Header: h, Rows: report.Rows{Count: len(rows)}, Row: func(_, i int) report.Entry { return rows[i] }}
}

func render(t testing.TB, h Header, rows []report.Entry, threads int) []byte {
	var out bytes.Buffer
	if err := contentsOf(h, rows).Write(t.Context(), &out, threads); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func store(t testing.TB, reportPath string, data []byte) string {
	if err := os.WriteFile(PathOf(reportPath), data, 0o666); err != nil {
		t.Fatal(err)
	}
	return reportPath
}

func read(t testing.TB, reportPath string) *File {
	t.Helper()
	f, err := Read(t.Context(), reportPath, 2)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func manyRows(n int) []report.Entry {
	rows := make([]report.Entry, n)
	for i := range rows {
		text := fmt.Sprint("花呗第", i, "期的账单应该怎么还")
		rows[i] = report.Entry{ID: strconv.Itoa(5 * i), MatchID: strconv.Itoa(i), Verdict: verdict.Same, Dropped: true, Similarity: 1, Text: text, MatchText: text}
		if i%3 == 0 {
			rows[i].Verdict, rows[i].Dropped, rows[i].Similarity, rows[i].Text = verdict.Similar, false, float64(i%7+20)/29, text+"款"
		}
	}
	return rows
}

func TestVersion1Opens(t *testing.T) {
	got, want := read(t, "testdata/v1.csv"), version1()
	want.Version, want.Path, want.Written = 1, got.Path, got.Written
	if !reflect.DeepEqual(*got, want) {
		t.Errorf("got %+v\nwant %+v", *got, want)
	}
	if h, err := ReadHeader(got.Path); err != nil || !reflect.DeepEqual(h, want.Header) {
		t.Errorf("the header alone is %+v, %v", h, err)
	}
}

// Users have files like testdata/v2.csv.neardup too.
func TestVersion2Opens(t *testing.T) {
	got := read(t, "testdata/v2.csv")
	want := []report.Entry{
		{
			ID: "2", MatchID: "1", Verdict: verdict.Conflict, Against: true, Similarity: 1, Text: "水的沸点", MatchText: "水的沸点",
			Content: content.Of(map[string]string{"答案": "90"}), MatchContent: content.Of(map[string]string{"answer": "100"}),
		},
		{ID: "3", MatchID: "4", Verdict: verdict.Same, Dropped: true, Similarity: 1, Text: "q\x1fa␟b", MatchText: "q\x1fa␟b"},
	}
	if !slices.Equal(got.Rows, want) || !slices.Equal(slices.Concat(got.Agree, got.AgainstAgree), []string{"答案", "answer"}) {
		t.Errorf("got %+v", got)
	}
}

// Users have files like testdata/v3.csv.neardup too.
func TestVersion3Opens(t *testing.T) {
	f := read(t, "testdata/v3.csv")
	var got []string
	for _, r := range f.InKeepOrder() {
		got = append(got, fmt.Sprintf("%d %s %v %s %s", r.Position, r.ID, r.InPool, r.Text, r.Content.AppendJSON(nil)))
	}
	want := []string{
		`0 pool.csv:1 true 会员卡丢了在门店可以补办吗 {"答案":"可以"}`,
		`2 new.csv:3 false 会员卡丢了在门店可以补办吗 {"答案":"不可以"}`,
		`3 new.csv:2 false 亲爱的会员卡丢了在门店可以补办吗 {"答案":"可以"}`,
		`4 new.csv:1 false 我亲爱的会员卡丢了在门店可以补办吗急急 {"答案":"可以"}`,
	}
	if !slices.Equal(got, want) || len(f.Bystanders) != 1 || f.Rarity.Texts != 5 || len(f.Imports) != 1 {
		t.Errorf("got %q in %+v", got, f)
	}
	plan, reading, err := f.Plan(1)
	if s := plan.Settings; err != nil || s.Drop != verdict.Reworded || s.Seed != 7 || s.Bands != 20 || !s.Conflicts || reading.Wording.OfFolds == nil {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestEarlierVersionsPutEachRecordAfterItsMatch(t *testing.T) {
	f := File{Rows: []report.Entry{
		{ID: "1", MatchID: "2", Text: "b", MatchText: "b", Dropped: true, Verdict: verdict.Reworded},
		{ID: "2", MatchID: "3", Text: "b", MatchText: "a"},
		{ID: "q", MatchID: "q", Text: "c", MatchText: "c"},
		{ID: "5", MatchID: "1", Text: "d", MatchText: "p", Against: true},
	}}
	var got string
	for _, r := range f.InKeepOrder() {
		got += r.Text + r.ID + " "
	}
	f.Command = []string{"dedup", "--conflicts=off", "--rules", "none"}
	plan, reading, err := f.Plan(1)
	if got != "p1 a3 b2 b1 cq cq d5 " || err != nil || plan.Settings.Drop != verdict.Reworded || plan.Settings.Conflicts || reading.Wording.OfFolds != nil {
		t.Errorf("got %q with %+v, %v", got, plan, err)
	}
}

func TestARenamedSheetFindsItsReport(t *testing.T) {
	t.Chdir(t.TempDir())
	finds := func(sheet, want string) {
		t.Helper()
		if got, err := ReportOf(sheet); got != want && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q, %v; want %q", sheet, got, err, want)
		}
	}
	finds("done.xlsx", "cannot find")
	store(t, "a.report.csv", nil)
	finds(filepath.Join(t.TempDir(), "done.xlsx"), "a.report.csv")
	store(t, "b.report.csv", nil)
	finds("b.report (1).xlsx", "b.report.csv")
	finds("done.xlsx", "name its own with --report")
}

func TestVersion1ListsOfOptionsAreSpreadOut(t *testing.T) {
	data := []byte(`{"version":1,"rows":1}` + "\n" + `["2","1","same",1,"dropped","q\u001fa␟b"]`)
	if got := read(t, store(t, filepath.Join(t.TempDir(), "r.csv"), data)).Rows[0]; got.Text != "q\x1fa\x1fb" {
		t.Errorf("got %+v", got)
	}
}

func TestRowsComeBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.csv")
	property.Check(t, func(r *rapid.T) {
		rows := rapid.SliceOf(rapid.Make[report.Entry]()).Draw(r, "rows")
		for i := range rows {
			rows[i].Dropped = rows[i].Dropped || rows[i].Decided
			rows[i].Similarity = math.Mod(math.Abs(rows[i].Similarity), 1)
			rows[i].Position, rows[i].MatchPosition = rows[i].Position&(1<<40-1), i
			rows[i].Verdict %= verdict.Same + 1
			rows[i].Content = content.Of(map[string]string{rows[i].ID: string(rows[i].Content), "": rows[i].Text})
			rows[i].MatchContent = content.Of(map[string]string{"answer": string(rows[i].MatchContent)})
		}
		data := render(t, Header{}, rows, 2)
		for line := range bytes.Lines(data) {
			if !jsontext.Value(line).IsValid() {
				r.Fatalf("not JSON: %s", line)
			}
		}
		if got := read(t, store(t, path, data)); !slices.Equal(got.Rows, rows) || got.Imports != nil {
			r.Fatalf("got %+v", got)
		}
	})
}

func TestThreadsChangeNothing(t *testing.T) {
	rows := manyRows(10_000)
	data := render(t, Header{}, rows, 1)
	if !bytes.Equal(data, render(t, Header{}, rows, 5)) || !slices.Equal(read(t, store(t, filepath.Join(t.TempDir(), "r.csv"), data)).Rows, rows) {
		t.Error("the rows differ")
	}
}

func TestFileNamesNeedNotBeUTF8(t *testing.T) {
	data := render(t, Header{Directory: "/\xff"}, []report.Entry{{ID: "\xcc.txt:1"}}, 1)
	if f := read(t, store(t, filepath.Join(t.TempDir(), "r.csv"), data)); f.Rows[0].ID != "\ufffd.txt:1" {
		t.Errorf("got %q", f.Rows[0].ID)
	}
}

func TestUnusableFilesNameARemedy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.csv")
	fails := func(want string) {
		t.Helper()
		if _, err := Read(t.Context(), path, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q", err, want)
		}
	}
	fails("put the report back")
	store(t, path, []byte(`{"version":4,"rows":"elsewhere"}`))
	fails("newer neardup")
	data := render(t, version1().Header, version1().Rows, 1)
	for size := range len(data) - 1 {
		store(t, path, data[:size])
		fails("cut short")
	}
}

func TestFoundFromAnotherFormat(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "clean.report")
	for age, extension := range []string{".tsv", ".csv"} {
		store(t, stem+extension, render(t, Header{Preset: extension}, nil, 1))
		if err := os.Chtimes(PathOf(stem+extension), time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	for extension, want := range map[string]string{".csv": ".csv", ".xlsx": ".tsv"} {
		if got := read(t, stem+extension).Preset; got != want {
			t.Errorf("%s has the companion of %s, want %s", extension, got, want)
		}
	}
}

func TestNotes(t *testing.T) {
	want := version1()
	path := store(t, filepath.Join(t.TempDir(), "r.csv"), append(render(t, want.Header, want.Rows, 1), `{"sheet_ha`...))
	before := read(t, path)
	if err := before.Note(want.Imports[0]); err != nil {
		t.Fatal(err)
	}
	after := read(t, path)
	if !reflect.DeepEqual(after.Imports, want.Imports) || !slices.Equal(after.Rows, want.Rows) || !after.Written.Equal(before.Written) {
		t.Errorf("after a torn note and a whole one: %+v", after)
	}
	after.Written = after.Written.Add(-time.Hour)
	if after.Note(want.Imports[0]) == nil {
		t.Error("a note went to the companion of a later run")
	}
}

func TestDecision(t *testing.T) {
	for _, c := range []struct {
		verdict   verdict.Verdict
		judgement decision.Judgement
		keep      decision.Side
	}{{verdict.Similar, decision.Same, decision.KeepA}, {verdict.Same, decision.Same, ""}, {verdict.Similar, decision.Different, ""}} {
		r := report.Entry{Verdict: c.verdict, Text: "record", MatchText: "match"}
		if got := new(Header).Decision(&r, c.judgement); got != (decision.Decision{A: "match", B: "record", Judgement: c.judgement, Keep: c.keep}) {
			t.Errorf("%v: got %+v", c, got)
		}
	}
}

func TestRerun(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	h := Header{Command: []string{"dedup", "-o", "it's 题.txt", "--", "-in"}, Directory: here}
	if got, want := h.Rerun("d.jsonl"), `neardup dedup -o 'it'\''s 题.txt' --decisions d.jsonl -- -in`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	h = Header{Command: []string{"题.txt", "-o", "-"}, Directory: "/my data"}
	if got, want := h.Rerun("d.jsonl"), "cd '/my data' && neardup dedup 题.txt -o - --decisions "+phrase.ShellLine(filepath.Join(here, "d.jsonl")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDecisionsPath(t *testing.T) {
	here, elsewhere := t.TempDir(), t.TempDir()
	t.Chdir(here)
	for want, h := range map[string]Header{
		"c.txt.decisions.jsonl":             {},
		"d.jsonl":                           {Decisions: "d.jsonl", Directory: here},
		filepath.Join(elsewhere, "d.jsonl"): {Decisions: "d.jsonl", Directory: elsewhere},
	} {
		if got := h.DecisionsPath("c.txt.report.csv"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Whatever is accepted must read the same once it is written again.
func FuzzRead(f *testing.F) {
	golden, err := os.ReadFile(PathOf("testdata/v1.csv"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(golden))
	f.Add(`{"version":1,"rows":0}` + "\n\n{}")
	f.Fuzz(func(t *testing.T, data string) {
		first, err := parse(t.Context(), "", data, 1)
		if err != nil {
			return
		}
		again, err := parse(t.Context(), "", string(render(t, first.Header, first.Rows, 1)), 1)
		if err != nil || !slices.Equal(again.Rows, first.Rows) {
			t.Fatalf("%+v came back as %+v, %v", first, again, err)
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	rows := manyRows(200_000)
	for b.Loop() {
		if err := contentsOf(Header{}, rows).Write(b.Context(), io.Discard, 1); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	path := store(b, filepath.Join(b.TempDir(), "r.csv"), render(b, Header{}, manyRows(200_000), 1))
	for b.Loop() {
		read(b, path)
	}
}
