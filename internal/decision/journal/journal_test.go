package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/text/content"
)

// What testdata/v1.jsonl holds. Users have such files: never change it.
func version1() []decision.Decision {
	return []decision.Decision{
		{A: "花呗怎么还", B: "蚂蚁花呗怎么还", Judgement: decision.Same, Keep: decision.KeepA},
		{A: "今天星期几", B: "明天星期几", Judgement: decision.Different, ByDifference: true},
		{A: "say \"hi\"\n", B: "a\x1fb\\", Judgement: decision.Open},
		{B: "好😀", Judgement: decision.Same, Keep: decision.KeepB},
	}
}

func store(t testing.TB, contents string, more ...decision.Decision) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "decisions.jsonl")
	err := os.WriteFile(path, []byte(contents), 0o666)
	if err == nil && more != nil {
		err = Append(path, more...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func contentsOf(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func read(t testing.TB, path string) Journal {
	t.Helper()
	j, err := Read(t.Context(), path, 2)
	if err != nil {
		t.Fatal(err)
	}
	return *j
}

func many(n int) []decision.Decision {
	all := make([]decision.Decision, n)
	for i := range all {
		text := fmt.Sprint("花呗第", i, "期的账单应该怎么还")
		all[i] = decision.Decision{A: text, B: "蚂蚁" + text, Judgement: decision.Same, Keep: decision.KeepA}
	}
	return all
}

func TestVersion1Opens(t *testing.T) {
	const path = "testdata/v1.jsonl"
	fromNotepad := "\ufeff" + strings.ReplaceAll(strings.TrimSpace(contentsOf(t, path)), "\n", "\r\n")
	for _, path := range []string{path, store(t, fromNotepad)} {
		if got := read(t, path); !reflect.DeepEqual(got, Journal{version1(), []int{1, 2, 4, 6}, []int{3}}) {
			t.Errorf("%s holds %+v", path, got)
		}
	}
}

// Users have files like testdata/v3.jsonl too.
func TestVersion3Opens(t *testing.T) {
	want := []decision.Decision{
		{A: "花呗怎么还", B: "蚂蚁花呗怎么还", Judgement: decision.Same, ByDifference: true, Anywhere: true},
		{Kind: decision.Numbers, Judgement: decision.Different},
		{Kind: decision.OfColumn("解析"), Judgement: decision.Same},
		{Kind: decision.OfRule("opening: 请问"), Judgement: decision.Open},
		{A: "水的沸点", Judgement: decision.Different, OnRecord: true},
		{A: "水的沸点", B: "油的沸点", ContentA: content.Of(map[string]string{"答案": "100"}), WithContent: true, Judgement: decision.Different, OnRecord: true},
		{A: "借呗怎么还", B: "借呗怎么还啊", Judgement: decision.Same, Keep: decision.KeepA, Inferred: true},
		{A: "x", B: "y", Judgement: decision.Different, Inferred: true, Batch: 7},
	}
	for _, path := range []string{"testdata/v3.jsonl", store(t, "", want...)} {
		if got := read(t, path).Decisions; !reflect.DeepEqual(got, want) {
			t.Errorf("%s holds %+v", path, got)
		}
	}
}

func TestAUsersOwnKeysAreIgnored(t *testing.T) {
	got := read(t, store(t, `{"version":1,"decision":"same","a":"x","b":"y","kind":{"of":"mine"}}`)).Decisions
	if want := []decision.Decision{{A: "x", B: "y", Judgement: decision.Same}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	first, later := version1()[0], version1()[1]
	whole := contentsOf(t, store(t, "", first))
	line := contentsOf(t, store(t, "", decision.Decision{A: "好\"😀", B: "\x1f ", Judgement: decision.Same, ByDifference: true}))
	for size := range len(line) - 1 {
		for _, torn := range []string{line[:max(size, 1)], line[:size] + "\x00\x00"} {
			if got := read(t, store(t, whole+torn)); !reflect.DeepEqual(got, Journal{[]decision.Decision{first}, []int{1}, []int{2}}) {
				t.Fatalf("ending in %q: %+v", torn, got)
			}
			if got := read(t, store(t, whole+torn, later)); !reflect.DeepEqual(got, Journal{[]decision.Decision{first, later}, []int{1, 3}, []int{2}}) {
				t.Fatalf("appended to %q: %+v", torn, got)
			}
		}
	}
}

func TestBadLinesStopTheRead(t *testing.T) {
	before := contentsOf(t, store(t, "", many(5000)...)) // several pieces
	for line, want := range map[string]string{
		`{"version":4,"decision":"same","a":"x","b":"y"}`:                     "newer neardup",
		`{"version":4,"decision":{"votes":3}}`:                                "newer neardup",
		`{"version":3,"decision":"same","scope":"kind","kind":"numbers"}`:     "write it like",
		`{"version":3,"decision":"different","scope":"kind","kind":"number"}`: "write it like",
		`{"version":3,"decision":"same","scope":"record","a":"x"}`:            "write it like",
		`{"decision":"same","a":"x","b":"y"}`:                                 "write it like",
		`{"version":1,"decision":"maybe","a":"x","b":"y"}`:                    "write it like",
		`{"version":1,"decision":"same","a":"x"}`:                             "write it like",
		`{"version":1,"decision":"same","a":"x","b":"y","keep":"c"}`:          "write it like",
		`{"version":1,"decision":"same","a":"x","b":"y","scope":"all"}`:       "write it like",
		`{"version":1,"decision":"same","a":"x","b":"y"}{}`:                   "mend the line",
		"id,decision": "mend the line",
		"{\"version\":1,\"decision\":\"same\",\"a\":\"\xbb\xa8\",\"b\":\"y\"}": "UTF-8",
		"\xff\xfe{\x00}\x00\r\x00": "UTF-8",
	} {
		_, err := Read(t.Context(), store(t, before+line+"\n"+before+"also bad"), 2)
		if err == nil || !strings.Contains(err.Error(), "line 5001: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func TestAppendRefusesWhatReadWould(t *testing.T) {
	path := store(t, "")
	for _, bad := range []decision.Decision{{Judgement: "maybe"}, {Judgement: decision.Same, A: "\xff"}} {
		if err := Append(path, version1()[0], bad); err == nil || contentsOf(t, path) != "" {
			t.Errorf("%+v: got %v and %q", bad, err, contentsOf(t, path))
		}
	}
}

func TestWritersShareAFile(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "new.jsonl"), many(8000)
	var writers sync.WaitGroup
	for part := range slices.Chunk(want, 500) {
		writers.Go(func() {
			if err := Append(path, part...); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	got := read(t, path)
	byText := func(a, b decision.Decision) int { return strings.Compare(a.A, b.A) }
	slices.SortFunc(got.Decisions, byText)
	slices.SortFunc(want, byText)
	if !slices.Equal(got.Decisions, want) || got.Torn != nil {
		t.Errorf("got %d decisions, and torn lines %v", len(got.Decisions), got.Torn)
	}
}

// The fast path must never differ from the library.
func FuzzLine(f *testing.F) {
	for line := range strings.SplitSeq(contentsOf(f, "testdata/v1.jsonl"), "\n") {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		want, err := parse(line)
		if got := (decision.Decision{}); parseAsAppended(line, &got) && (err != nil || got != want) {
			t.Errorf("got %+v, want %+v, %v", got, want, err)
		}
		if want != (decision.Decision{}) && !want.Valid() {
			t.Errorf("accepted %+v", want)
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	for _, d := range version1() {
		f.Add(d.A, d.B, d.Keep != "", d.ByDifference)
	}
	f.Fuzz(func(t *testing.T, a, b string, keep, byDifference bool) {
		want := decision.Decision{A: strings.ToValidUTF8(a, ""), B: strings.ToValidUTF8(b, ""), Judgement: decision.Same, ByDifference: byDifference}
		if keep {
			want.Keep = decision.KeepB
		}
		path := store(t, "", want)
		if got := read(t, path).Decisions; len(got) != 1 || got[0] != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if !parseAsAppended(strings.TrimSuffix(contentsOf(t, path), "\n"), new(decision.Decision)) {
			t.Error("the line misses the fast path")
		}
	})
}

func BenchmarkRead(b *testing.B) {
	path := store(b, "", many(100_000)...)
	for b.Loop() {
		read(b, path)
	}
}

// Users have files like testdata/v2.jsonl: never change it.
func TestVersion2Opens(t *testing.T) {
	want := []decision.Decision{
		{Judgement: decision.Same, A: "几个季节\x1f两个\x1f四个", B: "季节\x1f两个\x1f四个"}, // as lists of options are read today
		{Judgement: decision.Different, A: "q\x1fa␟b", B: "q"},
		{
			Judgement: decision.Same, A: "水的沸点", B: "水的沸点", Keep: decision.KeepA,
			ContentA: content.Of(map[string]string{"图片": "a.png", "答案": "100"}), WithContent: true,
		},
	}
	again := filepath.Join(t.TempDir(), "decisions.jsonl")
	if err := Append(again, want...); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"testdata/v2.jsonl", again} {
		if got, err := Read(t.Context(), path, 1); err != nil || !slices.Equal(got.Decisions, want) {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
}
