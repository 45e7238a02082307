package corpus

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format/lines"
	"github.com/neardup/neardup/internal/corpus/source"
)

// smallRoom lists the paths for tasks that have the least room.
func smallRoom(t *testing.T, opts Options, paths ...string) (*Listing, spill.Room) {
	t.Helper()
	in, err := Find(paths, opts)
	check(t, err)
	return listInRoom(t, in)
}

func listInRoom(t *testing.T, in *Inputs) (*Listing, spill.Room) {
	t.Helper()
	folder, err := work.Claim(t.TempDir())
	check(t, err)
	t.Cleanup(folder.Close)
	l, err := list(in, folder)
	check(t, err)
	return l, spill.Room{Folder: folder, Bytes: leastRoom, Threads: 2}
}

func packedAs(t *testing.T, name, data string) string {
	var out strings.Builder
	w, err := source.CompressionOf(name).Pack(t.Context(), &out, 1)
	check(t, err)
	_, err = io.WriteString(w, data)
	check(t, errors.Join(err, w.Close()))
	return out.String()
}

// These are too large for a task to hold, and are mapped.
func TestLargeContentsFromEverySource(t *testing.T) {
	rows := "id,text,rank\r\n" + strings.Repeat("7,\"问题\uFFFD\r\n一二三四五六七八九十\",1\r\n\r\n,问,2.5\r\n8,\"open\r\n", 18_000)
	encoded, err := simplifiedchinese.GB18030.NewEncoder().String(rows)
	check(t, err)
	create(t, files{"marked.csv": source.ByteOrderMark + rows, "gb.csv.gz": packedAs(t, ".gz", encoded), "bad.csv": encoded + "\xff", "empty.csv": ""})
	opts := Options{Encoding: "gb18030", ID: "id", Rank: "rank", KeepMalformed: true}
	c, err := readPaths(opts, "marked.csv", "empty.csv", "gb.csv.gz")
	check(t, err)
	equal(t, "texts", texts(c)[:c.Len()/2], texts(c)[c.Len()/2:])
	_, err = readPaths(opts, "bad.csv")
	failsWith(t, err, "not valid gb18030")
}

func TestWhatDoesNotFitMemoryGoesOnAsTasks(t *testing.T) {
	data := numberedLines(30_000)
	for _, piped := range []string{data, packedAs(t, ".gz", data)} {
		for _, most := range []int{1, len(piped), 3 * len(data) / 2, 10 * len(data)} {
			in, err := Find([]string{source.Stdio}, Options{Stdin: strings.NewReader(piped)})
			check(t, err)
			if c, err := in.Read(t.Context(), int64(most)); errors.Is(err, ErrTooLarge) != (most < 2*len(data)) {
				t.Fatalf("with %d bytes: %v", most, err)
			} else if err == nil {
				held := c.Footprint()
				equal(t, "footprint", []bool{held > int64(len(data)), held < int64(2*len(data))}, []bool{true, true})
			}
			c, err := storeAll(listInRoom(t, in))
			check(t, err)
			equal(t, "output", []string{written(t, c, source.Stdio, without())}, []string{data})
		}
	}
}

func TestShortageNamesARoomThatIsEnough(t *testing.T) {
	long := strings.Repeat("a word ", 300_000)
	early := strings.Repeat("1,a\n", 2*column.SampleRows)
	for name, test := range map[string]struct{ data, what string }{
		"a.txt":     {"a\n" + long + "\nb\n", "a.txt, line 2"},
		"top.csv":   {"id,text\n1,\"" + long + "\"\n", "top.csv, line 2"},
		"late.csv":  {"id,text\n" + early + "2,\"" + strings.ReplaceAll(long, "d ", "d\n") + "\"\n" + early, "late.csv, line 202"},
		"a.jsonl":   {"\"a\"\n\"" + long + "\"\n", "a.jsonl, line 2"},
		"a.json":    {"[\"a\",\n\n\"" + long + "\"]", "a.json, line 3"},
		"b.json":    {`{"note":"` + long + `","data":["a"]}`, "around the records of b.json"},
		"a.txt.zst": {packedAs(t, ".zst", numberedLines(100_000)), "a.txt.zst"},
	} {
		t.Run(name, func(t *testing.T) {
			create(t, files{name: test.data, "other.txt": "a\n"})
			l, room := smallRoom(t, Options{}, "other.txt", name)
			_, err := storeAll(l, room)
			short, ok := errors.AsType[*memory.ShortageError](err)
			failsWith(t, err, test.what)
			if !ok {
				t.Fatalf("%v is no shortage", err)
			}
			room.Bytes = int(short.Bytes)
			got, err := storeAll(l, room)
			check(t, err)
			in, err := Find([]string{"other.txt", name}, Options{})
			check(t, err)
			if !slices.Equal(describe(got, nil), describe(in.Read(t.Context(), 0))) {
				t.Error("the stored corpus differs")
			}
		})
	}
}

func TestNeedsIsEnough(t *testing.T) {
	_, table := examFile(t, 40_000)
	create(t, files{"a.parquet": table, "a.zst": packedAs(t, ".zst", numberedLines(100_000)), "a.md": numberedLines(100_000)})
	for name, format := range map[string]string{"a.parquet": "", "a.zst": "", "a.md": "document"} {
		l, room := smallRoom(t, Options{Format: format}, name)
		room.Bytes = int(l.Needs())
		_, err := storeAll(l, room)
		check(t, err)
	}
}

func TestStoringDropsWhatItHasRead(t *testing.T) {
	const size = 64 << 20
	line := strings.Repeat("x", 1000)
	create(t, files{
		"a.csv":  "id,text\n1,\"never closed,\n" + strings.Repeat("2,"+line+"\n", size/len(line)),
		"a.json": "[" + strings.Repeat(`"`+line+`",`, size/len(line)) + `""]`,
	})
	for _, name := range []string{"a.csv", "a.json"} {
		l, room := smallRoom(t, Options{KeepMalformed: true}, name)
		debug.FreeOSMemory()
		memory.ResetPeak()
		before := memory.Peak()
		_, err := storeAll(l, room)
		check(t, err)
		if memory.Peak()-before > size*3/4 {
			t.Errorf("%s took %d bytes", name, memory.Peak()-before)
		}
	}
}

func TestPin(t *testing.T) {
	create(t, files{"a.csv": "text\na\n"})
	pin := func(opts Options, piped string) string {
		opts.Stdin = strings.NewReader(piped)
		l, _ := smallRoom(t, opts, "a.csv", source.Stdio)
		return l.Pin()
	}
	first := pin(Options{}, "a")
	same := []bool{pin(Options{Threads: 9}, "a") == first, pin(Options{}, "b") == first, pin(text("1"), "a") == first}
	check(t, os.Chtimes("a.csv", time.Time{}, time.Unix(1, 0)))
	equal(t, "same pin", append(same, pin(Options{}, "a") == first), []bool{true, false, false, false})
}

func TestPartsAreBoundedRunsOfFiles(t *testing.T) {
	for _, n := range []int{1, 255, 256, 257, 10_000} {
		l := &Listing{Files: slices.Repeat([]listedFile{{Unpacked: 1 << 30}}, n)}
		if parts := l.parts(); len(parts) > 256 || len(parts) < min(n, 128) || parts[len(parts)-1].to != n {
			t.Errorf("%d files are cut into %v", n, parts)
		}
	}

	create(t, files{"a.txt": "a\nb\n", "b.txt": "\n", "c.txt": "c\n"})
	l, room := smallRoom(t, Options{}, ".")
	l.Files[0].Unpacked, l.Files[1].Unpacked = 1<<30, 1<<30
	c, err := storeAll(l, room)
	check(t, err)
	r, err := c.Fetch(t.Context(), 1, []int{1, 2}, 2, Parts{Text: true})
	check(t, err)
	equal(t, "parts and texts", []any{l.Parts(), r.Text(0), r.Text(1)}, []any{3, "b", "c"})
	if _, err := c.Fetch(t.Context(), 1, []int{1, 2}, 1, Parts{Text: true}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("two texts in one byte: %v", err)
	}
}

func TestChangedInputOfTasks(t *testing.T) {
	create(t, files{"a.txt": numberedLines(100_000)})
	l, room := smallRoom(t, Options{}, "a.txt")
	c, err := storeAll(l, room)
	check(t, err)
	f := &batch.File{File: l.open(0, room.Folder)}
	check(t, f.Prepare(t.Context(), room.Bytes, l.Options))
	defer f.Close()
	if err := os.Truncate("a.txt", 10); err != nil {
		t.Skip("a mapped file cannot shrink here")
	}

	failsWith(t, f.Guard(func() error { return lines.Format.Read(t.Context(), f, Options{Threads: 2}) }), "a.txt changed")
	failsWith(t, c.Unchanged(), "a.txt changed")
	failsWith(t, c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: 1}, io.Discard, keeping(without()), true), "a.txt changed")
	_, err = storeAll(l, room)
	failsWith(t, err, "a.txt changed")
}

func TestDamagedPiecesAreNamed(t *testing.T) {
	_, table := examFile(t, 20_000)
	for format, data := range map[string]string{"text": numberedLines(20_000), "parquet": table} {
		for _, task := range []work.Task{readTask(0), {Stage: work.Spool, Index: 3}} {
			l, room := smallRoom(t, Options{Format: format, Stdin: strings.NewReader(data)}, source.Stdio)
			c, err := storeAll(l, room)
			check(t, err)
			piece, err := os.OpenFile(filepath.Join(room.Folder.Dir(), work.FolderName, fmt.Sprint(task, ".piece")), os.O_WRONLY, 0)
			check(t, err)
			_, err = piece.WriteAt([]byte("damage"), 20_000)
			check(t, errors.Join(err, piece.Close()))

			_, err = spell(c.Corpus, everyNth(c.Corpus, 1))
			if err == nil {
				err = c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: 1}, io.Discard, keeping(without()), true)
			}
			if damaged, ok := errors.AsType[*work.DamagedError](err); !ok || damaged.Task != task {
				t.Errorf("%s, %v: %v", format, task, err)
			}
		}
	}
}

func TestFailedSelectionsAreReported(t *testing.T) {
	for format, data := range map[string]string{
		"text": "a", "json": `["a"]`, "document": "a", "parquet": fixture(t, "pool.parquet"), "xlsx": fixture(t, "features.xlsx"),
	} {
		c, err := readAs(format, data, Options{})
		check(t, err)
		if err := c.WriteSelected(t.Context(), Target{Path: source.Stdio, To: 1}, io.Discard, func(int, int) (Selected, error) { return Selected{}, errFull }, true); !errors.Is(err, errFull) {
			t.Errorf("%s: %v", format, err)
		}
	}
}
