package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/source"
)

func TestDroppingAndJoining(t *testing.T) {
	for _, test := range []struct {
		name, extension string
		inputs          []string
		dropped         []int
		want            string
	}{
		{"the mark outlives the first record", "txt", []string{"\uFEFFa\r\n\r\nb"}, []int{0}, "\uFEFF\r\nb"},
		{"lines are not glued", "txt", []string{"a\r\nb", "", "\uFEFFc\nd"}, []int{3}, "\uFEFFa\r\nb\r\nc\n"},
		{"one header", "csv", []string{"", "id,text", "id,text\n1,\"a\nb\"\n2,c", "id,text\n3,d\n"}, []int{0}, "id,text\n2,c\n3,d\n"},
		{"indented array", "json", []string{"[\n \"a\",\n \"b\",\n \"c\"\n]\n"}, []int{0, 2}, "[\n \"b\"\n]\n"},
		{"arrays", "json", []string{`{"data":["a"],"v":1}`, `[]`, `["b","c"]`}, []int{1}, `{"data":["a","c"],"v":1}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			contents := files{}
			for i, data := range test.inputs {
				contents[fmt.Sprintf("in/%d.%s", i, test.extension)] = data
			}
			create(t, contents)
			c, err := readPaths(Options{}, "in")
			check(t, err)
			equal(t, "output", []string{written(t, c, source.Stdio, without(test.dropped...))}, []string{test.want})
		})
	}
}

func TestOtherColumnsDoNotJoin(t *testing.T) {
	create(t, files{"a.csv": "id,text\n1,a\n", "b.csv": "text,id\nb,2\n"})
	c, err := readPaths(Options{}, "a.csv", "b.csv")
	check(t, err)
	check(t, c.CheckTarget(Target{Path: "out/b.csv", From: 1, To: 2}))
	failsWith(t, c.CheckTarget(Target{Path: "out.csv", To: 2}), "a.csv and b.csv", "FOLDER/")
	failsWith(t, c.WriteSelected(t.Context(), Target{Path: "out.csv", To: 2}, io.Discard, keeping(without()), true), "a.csv and b.csv", "FOLDER/")
}

func TestTargets(t *testing.T) {
	create(t, files{"in/a.csv": "", "in/sub/b.jsonl.gz": "", "in/README.md": "", "in/.git/c.txt": "", "in/neardup-work/manifest.json": "", "in/a.csv.report.csv": "", "a.csv": "", "w.xlsx": "", "x.xlsx": ""})
	in, err := Find([]string{"in"}, Options{OwnSuffixes: []string{".report.csv"}})
	check(t, err)
	equal(t, "paths", in.Paths(), []string{filepath.FromSlash("in/a.csv"), filepath.FromSlash("in/sub/b.jsonl.gz")})
	targets, err := in.Targets("out/")
	check(t, err)
	equal(t, "targets", targets, []Target{{filepath.FromSlash("out/a.csv"), 0, 1, ""}, {filepath.FromSlash("out/sub/b.jsonl.gz"), 1, 2, ""}})

	for line, want := range map[string]string{
		"in out.txt":          "cannot go into one file",
		"a.csv out.txt":       "end its name in .csv",
		"a.csv out.xls":       "end its name in .csv",
		"a.csv in/a.csv out/": "would both be written",
		"w.xlsx x.xlsx o.txt": "cannot go into one",
		"- out/":              "no name",
		"a.csv ./a.csv out/":  "twice",
	} {
		words := strings.Fields(line)
		in, err := Find(words[:len(words)-1], Options{})
		if err == nil {
			_, err = in.Targets(words[len(words)-1])
		}
		failsWith(t, err, want)
		if _, ok := errors.AsType[*option.UsageError](err); !ok {
			t.Errorf("%s: %v is no usage error", line, err)
		}
	}
}

func TestFolderOfDocuments(t *testing.T) {
	create(t, files{"in/a.md": "one\n\ntwo\n", "in/b.txt": "three"})
	in, err := Find([]string{"in"}, Options{Format: "document"})
	check(t, err)
	targets, err := in.Targets("out/")
	check(t, err)
	c, err := readTwice(in)
	check(t, err)
	equal(t, "texts", texts(c), []string{"one\n\ntwo\n", "three"})
	for i, target := range targets {
		omits, err := c.Omits(target, keeping(without(1)))
		equal(t, "omitted", []any{omits, err}, []any{i == 1, nil})
	}
	var out bytes.Buffer
	check(t, c.WriteSelected(t.Context(), targets[0], &out, keeping(without(1)), true))
	equal(t, "copy", []string{out.String()}, texts(c)[:1])
}

func numberedLines(n int) string {
	var data strings.Builder
	for i := range n {
		fmt.Fprintf(&data, "question number %d\r\n", i)
	}
	return data.String()
}

func TestCompression(t *testing.T) {
	data := numberedLines(200_000)
	for _, name := range []string{"out.txt.gz", "out.txt.zst"} {
		var packed []string
		for _, threads := range []int{1, 5} {
			c, err := readAs("text", data, Options{Threads: threads})
			check(t, err)
			packed = append(packed, written(t, c, name, without()))
		}
		c, err := readAs("text", packed[0], Options{})
		check(t, err)
		if packed[0] != packed[1] || written(t, c, source.Stdio, without()) != data {
			t.Errorf("%s depends on the threads, or unpacks to other bytes", name)
		}
		_, err = readAs("text", packed[0][:len(packed[0])-3], Options{KeepMalformed: true})
		failsWith(t, err, "cut short")

		c, err = readAs("text", written(t, c, name, func(int) bool { return false }), Options{})
		check(t, err)
		equal(t, "texts", texts(c), nil)
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	_, err := readPaths(Options{Stdin: endless('x')}, source.Stdio)
	failsWith(t, err, "128 MiB")
}

func TestCancelWhileBlocked(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	in, err := Find([]string{source.Stdio}, Options{Stdin: r})
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = w.Write([]byte("a\n")) // returns once the reader has begun
		cancel()
	}()
	if _, err := in.Read(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestChangedInput(t *testing.T) {
	create(t, files{"a.txt": "a\n"})
	c, err := readPaths(Options{}, "a.txt")
	check(t, err)
	check(t, c.Unchanged())
	check(t, os.WriteFile("a.txt", []byte("a\nb\n"), 0o666))
	failsWith(t, c.Unchanged(), "a.txt changed")
}

var errFull = errors.New("disk full")

// fullDisk takes so many bytes, and then fails.
type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestFailedWritesAreReported(t *testing.T) {
	for format, data := range map[string]string{
		"csv": fixture(t, "pool.csv"), "json": `["a","b"]`, "parquet": fixture(t, "pool.parquet"), "xlsx": fixture(t, "features.xlsx"),
	} {
		c, err := readAs(format, data, Options{})
		check(t, err)
		for _, name := range []string{"out", "out.gz", "out.zst"} {
			size := len(written(t, c, name, without(1)))
			for _, room := range []int{0, size / 2, size - 1} {
				if err := c.WriteSelected(t.Context(), Target{Path: name, To: 1}, &fullDisk{room}, keeping(without(1)), true); !errors.Is(err, errFull) {
					t.Errorf("%s as %s with room for %d of %d bytes: %v", format, name, room, size, err)
				}
			}
		}
	}
}
