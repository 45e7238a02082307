package report

import (
	"io"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func pairOf(t *testing.T, a, b string) string {
	var out strings.Builder
	must(t, WritePairs(t.Context(), &out, 2, Rows{Count: 1},
		func(int) (int, int, float64) { return 0, 1, 0.7 },
		func(dst []byte, record int) []byte { return append(dst, []string{a, b}[record]...) }))
	return out.String()
}

func TestPairIDs(t *testing.T) {
	for id, want := range map[string]string{
		"": "", "007": "007", `题库/a b.csv:5" =é`: `题库/a b.csv:5" =é`, "👩‍🔬\ufffd": "👩‍🔬\ufffd",
		"a\tb\r\n": `a\tb\r\n`, `a\tb`: `a\\tb`, `"a"`: `\x22a"`, "\x1b[2J\xff\u0085\u202e": `\x1b[2J\xff\u0085\u202e`,
	} {
		if got := pairOf(t, id, "2"); got != "a\tb\tsimilarity\n"+want+"\t2\t0.700000\n" {
			t.Errorf("%q gives %q", id, got)
		}
	}
}

func FuzzPairIDsAreReversible(f *testing.F) {
	f.Add("\"a\\\t\x00\xe4\u2028\\")
	f.Fuzz(func(t *testing.T, id string) {
		escaped := strings.Split(strings.Split(pairOf(t, "1", id), "\n")[1], "\t")[1]
		got, err := strconv.Unquote(`"` + strings.ReplaceAll(escaped, `"`, `\"`) + `"`)
		if got != id || err != nil || !utf8.ValidString(escaped) || strings.ContainsFunc(escaped, unicode.IsControl) {
			t.Fatalf("%q is written as %q and read as %q, %v", id, escaped, got, err)
		}
	})
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		`C:\你好 "é"　`: `C:\你好 "é"　`, "a\n\x1b[31m\x7f": `a\n\x1b[31m\x7f`, "\u009b\u2028\u202e\u2066\xe4": `\u009b\u2028\u202e\u2066\xe4`,
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q", text, got)
		}
	}
}

func writeNumberedPairs(t testing.TB, n int) {
	must(t, WritePairs(t.Context(), io.Discard, 1, Rows{Count: n},
		func(i int) (int, int, float64) { return i, i + 1000, 0.75 },
		func(dst []byte, record int) []byte { return strconv.AppendInt(dst, int64(record), 10) }))
}

func TestPairsAllocateNothingPerRow(t *testing.T) {
	if allocations := testing.AllocsPerRun(1, func() { writeNumberedPairs(t, 100_000) }); allocations > 100 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkMillionPairs(b *testing.B) {
	for b.Loop() {
		writeNumberedPairs(b, 1_000_000)
	}
}
