package corpus

import (
	"encoding/csv"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// awkward returns a text full of what parsers trip on. A few are longer than a
// batch.
func awkward(r *rand.Rand) string {
	parts := []string{"a", "你", `"`, `""`, ",", "\n", "\n\n", `\`, "},{", " ", `",`, "\n\"", "1,plain\n"}
	n := r.IntN(60)
	if r.IntN(4000) == 0 {
		n = batch.TargetBytes
	}
	text := []byte("q")
	for range n {
		text = append(text, parts[r.IntN(len(parts))]...)
	}
	return string(text)
}

// Files of many batches, written by the standard library, must read the same
// wherever the cuts fall.
func TestLargeFilesRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var (
		want, keys         []string
		table, lines, list strings.Builder
		records            []map[string]string
	)
	w := csv.NewWriter(&table)
	check(t, w.Write([]string{"id", "text"}))
	for i := range 20_000 {
		want, keys = append(want, awkward(r)), append(keys, strconv.Itoa(i))
		records = append(records, map[string]string{"id": keys[i], "text": want[i]})
		check(t, w.Write([]string{keys[i], want[i]}))
		check(t, json.NewEncoder(&lines).Encode(records[i]))
	}
	w.Flush()
	check(t, json.NewEncoder(&list).Encode(records))

	keep := func(i int) bool { return i%3 != 0 }
	for format, data := range map[string]string{"csv": table.String(), "jsonl": lines.String(), "json": list.String()} {
		c, err := readAs(format, data, Options{ID: "id", Threads: 7})
		check(t, err)
		equal(t, format, texts(c), want)
		equal(t, format, ids(c), keys)
		for _, out := range []string{written(t, c, source.Stdio, keep), only(t, c, keep)} {
			again, err := readAs(format, out, Options{Threads: 1})
			check(t, err)
			equal(t, format, texts(again), kept(want, keep))
		}
		checkAnnotated(t, c, format)
	}
}

func TestLineNumbersAcrossBatches(t *testing.T) {
	c, err := readAs("text", strings.ReplaceAll(numberedLines(50_000), "0\r\n", "0\r\n\n"), Options{Threads: 3})
	check(t, err)
	for i, id := range ids(c) {
		if line := 1 + i + (i+9)/10; id != strconv.Itoa(line) {
			t.Fatalf("record %d has the id %s, want %d", i, id, line)
		}
	}
}

// readAnything reads what may be garbage. If that succeeds, texts are UTF-8 and
// writing does not crash.
func readAnything(t *testing.T, format, data string, opts Options) *Loaded {
	opts.Threads, opts.KeepMalformed = 1, true
	c, err := readAs(format, data, opts)
	if err != nil {
		_ = err.Error() // which computes its place only now
		return nil
	}
	for i, text := range texts(c) {
		if !utf8.ValidString(text) || c.Place(i) == "" {
			t.Fatalf("record %d is %q", i, text)
		}
	}
	_ = c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: 1}, new(strings.Builder), keeping(without(0, 2)), true) // damage may show only now
	_ = c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: 1}, new(strings.Builder), keeping(without(0, 2)), false)
	_ = c.WriteAnnotated(t.Context(), Target{Path: source.Stdio, To: 1}, new(strings.Builder), addedNames, selecting(nil, addedValues))
	_, _ = c.Ranks(t.Context())
	return c
}

func FuzzTextFormats(f *testing.F) {
	for _, seed := range []string{
		fixture(f, "pool.csv"), "sep=;\nT\n题干;A;B\n\"a\n\";b\"\r", "\"a\t1\nb\"\t2\n",
		`{"data":[{"text":"a","options":[1,{"b":null}]}, "x"]}`, "{\"text\":\"\\u4f60\"}\n[1]\n", "{\n\"text\":1}{}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		readAnything(t, "text", data, Options{})
		for _, format := range []string{"csv", "tsv", "json", "jsonl"} {
			for _, opts := range []Options{{}, {Text: []string{"2", "1"}, ID: "1", Rank: "2"}, text("a.0.b")} {
				c := readAnything(t, format, data, opts)
				if c != nil && string(c.files[0].Data) == data && written(t, c, source.Stdio, without()) != data && !c.files[0].IsList {
					t.Fatalf("the %s copy is %q", format, written(t, c, source.Stdio, without()))
				}
			}
		}
	})
}
