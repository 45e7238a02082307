package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/neardup/neardup/internal/base/parallel"
)

// tree is the contents of the working folder. A folder's name ends in a slash.
type tree map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter moves to a new folder that holds files.
func enter(t testing.TB, files tree) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		if !strings.HasSuffix(name, "/") {
			must(t, os.WriteFile(name, []byte(text), 0o666))
		}
	}
}

func snapshot(t testing.TB) tree {
	t.Helper()
	files := tree{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == ".":
		case entry.IsDir():
			files[name+"/"] = ""
		case entry.Type().IsRegular():
			var text []byte
			text, err = os.ReadFile(name)
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func expectTree(t testing.TB, want tree) {
	t.Helper()
	if got := snapshot(t); !maps.Equal(got, want) {
		t.Fatalf("the folder holds %q, want %q", got, want)
	}
}

// fresh writes "new NAME" in two steps, so that it can be cut short.
func fresh(name string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, first := io.WriteString(w, "new ")
		_, second := io.WriteString(w, name)
		return errors.Join(first, second)
	}
}

func writeAndCommit(s *Set, outputs []string) error {
	for _, path := range outputs {
		if err := s.Write(path, fresh(path)); err != nil {
			return err
		}
	}
	return s.Commit()
}

// run never calls Abort: a set must clean up after its own failures.
func run(d disk, opts Options, outputs ...string) error {
	s, err := prepare(d, outputs, opts)
	if err != nil {
		return err
	}
	return writeAndCommit(s, outputs)
}

func TestNothingShowsBeforeCommit(t *testing.T) {
	enter(t, tree{"clean": "old"})
	s, err := Prepare([]string{"clean"}, Options{})
	must(t, err)
	must(t, s.Write("clean", fresh("clean")))
	if got := snapshot(t)["clean"]; got != "old" {
		t.Fatalf("before Commit the output holds %q", got)
	}
	must(t, s.Commit())
	s.Abort()
	expectTree(t, tree{"clean": "new clean"})
}

func TestCommitRefusesAnIncompleteSet(t *testing.T) {
	enter(t, nil)
	s, err := Prepare([]string{"report", "clean"}, Options{})
	must(t, err)
	if err := writeAndCommit(s, []string{"clean"}); !errors.Is(err, errUnwritten) {
		t.Fatalf("got %v", err)
	}
	expectTree(t, tree{})
}

func TestFailedFillAbandonsTheSet(t *testing.T) {
	enter(t, tree{"clean": "old"})
	s, err := Prepare([]string{"report", "clean"}, Options{})
	must(t, err)
	changed := errors.New("the input changed")
	for _, err := range []error{
		s.Write("report", func(io.Writer) error { return changed }),
		s.Write("clean", fresh("clean")),
		s.Commit(),
	} {
		if !errors.Is(err, changed) {
			t.Errorf("got %v, want the first failure", err)
		}
	}
	expectTree(t, tree{"clean": "old"})
}

func TestAbortDoesNotWaitForAWriter(t *testing.T) {
	enter(t, nil)
	s, err := Prepare([]string{"out/a/clean"}, Options{Folders: []string{"out/"}})
	must(t, err)
	err = s.Write("out/a/clean", func(w io.Writer) error {
		s.Abort()
		s.Abort()
		expectTree(t, tree{})
		return fresh("clean")(w)
	})
	if !errors.Is(err, errAborted) || !errors.Is(s.Commit(), errAborted) {
		t.Fatalf("got %v", err)
	}
}

func TestManyFilesConcurrently(t *testing.T) {
	enter(t, nil)
	want := tree{"out/": "", "out/0/": "", "out/1/": "", "out/2/": ""}
	var outputs []string
	for i := range 300 {
		outputs = append(outputs, fmt.Sprintf("out/%d/%d", i%3, i))
		want[outputs[i]] = "new " + outputs[i]
	}
	must(t, publishAll(outputs, "out", fresh))
	expectTree(t, want)
}

func TestLargeFileInUnevenPieces(t *testing.T) {
	enter(t, nil)
	text := strings.Repeat("0123456789\n", 1<<19)
	must(t, publishAll([]string{"big"}, "", func(string) func(io.Writer) error { return inPieces([]byte(text), 3<<20+1) }))
	if snapshot(t)["big"] != text {
		t.Fatal("the file differs from what was written")
	}
}

func publishAll(outputs []string, folder string, fill func(path string) func(io.Writer) error) error {
	s, err := Prepare(outputs, Options{Folders: []string{folder}})
	if err != nil {
		return err
	}
	err = parallel.Each(context.Background(), 2, len(outputs), func(_, i int) error { return s.Write(outputs[i], fill(outputs[i])) })
	return errors.Join(err, s.Commit())
}

func inPieces(data []byte, size int) func(io.Writer) error {
	return func(w io.Writer) error {
		for from := 0; from < len(data); from += size {
			if _, err := w.Write(data[from:min(len(data), from+size)]); err != nil {
				return err
			}
		}
		return nil
	}
}

func BenchmarkReplaceLargeFiles(b *testing.B) {
	enter(b, nil)
	data := []byte(strings.Repeat("x", 45<<20))
	sizes := map[string]int{"report": 20 << 20, "clean": 45 << 20}
	b.SetBytes(65 << 20)
	for b.Loop() {
		must(b, publishAll([]string{"report", "clean"}, "", func(path string) func(io.Writer) error {
			return inPieces(data[:sizes[path]], 250_000)
		}))
	}
}

func BenchmarkReplaceSmallFiles(b *testing.B) {
	enter(b, nil)
	outputs := make([]string, 5000)
	for i := range outputs {
		outputs[i] = fmt.Sprintf("out/%d/%d", i/100, i)
	}
	for b.Loop() {
		must(b, publishAll(outputs, "out", fresh))
	}
}

func TestOmittedFilesGoAndSkippedOnesStay(t *testing.T) {
	enter(t, tree{"omitted": "old", "skipped": "old"})
	s, err := Prepare([]string{"omitted", "never there", "skipped", "written"}, Options{})
	must(t, err)
	s.Skip("skipped")
	must(t, errors.Join(s.Omit("omitted"), s.Omit("never there"), s.Write("written", fresh("written")), s.Commit()))
	expectTree(t, tree{"skipped": "old", "written": "new written"})
}

func TestCommitWaitsForAnotherRun(t *testing.T) {
	enter(t, tree{"clean": "old"})
	unlock, _ := tryLock(".")
	defer unlock()
	s, err := Prepare([]string{"clean"}, Options{})
	must(t, err)
	must(t, s.Write("clean", fresh("clean")))
	time.AfterFunc(50*time.Millisecond, s.Abort)
	if err := s.Commit(); !errors.Is(err, errAborted) || snapshot(t)["clean"] != "old" {
		t.Fatalf("got %v, and %q", err, snapshot(t))
	}
}
