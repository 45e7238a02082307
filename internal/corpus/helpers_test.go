package corpus

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/corpus/source"
)

type files map[string]string

// create writes the files into a new folder, and makes it the current one.
func create(t *testing.T, contents files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, data := range contents {
		check(t, os.MkdirAll(filepath.Dir(name), 0o777))
		check(t, os.WriteFile(name, []byte(data), 0o666))
	}
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

func equal[T comparable](t fataler, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got[:min(len(got), 20)], want[:min(len(want), 20)])
	}
}

func failsWith(t fataler, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func readPaths(opts Options, paths ...string) (*Loaded, error) {
	in, err := Find(paths, opts)
	if err != nil {
		return nil, err
	}
	return readTwice(in)
}

// readAs reads data from standard input.
func readAs(format, data string, opts Options) (*Loaded, error) {
	opts.Format, opts.Stdin = format, strings.NewReader(data)
	return readPaths(opts, source.Stdio)
}

func fixture(t fataler, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "testdata", "formats", name))
	check(t, err)
	return string(data)
}

func texts(c *Loaded) (all []string) {
	for i := range c.Len() {
		all = append(all, c.Text(i))
	}
	return all
}

func ids(c *Loaded) (all []string) {
	for i := range c.Len() {
		all = append(all, string(c.AppendID(nil, i)))
	}
	return all
}

func without(dropped ...int) func(int) bool {
	return func(i int) bool { return !slices.Contains(dropped, i) }
}

func kept(all []string, keep func(int) bool) (some []string) {
	for i, s := range all {
		if keep(i) {
			some = append(some, s)
		}
	}
	return some
}

// written returns all inputs as one output of the given name.
func written(t fataler, either eitherCorpus, name string, keep func(int) bool) string {
	t.Helper()
	c := either.common()
	var out bytes.Buffer
	check(t, c.WriteSelected(context.Background(), Target{Path: name, To: len(c.files)}, &out, keeping(keep), true))
	return out.String()
}

func hasNote(t fataler, c *Loaded, part string) {
	t.Helper()
	notes, err := c.Notes(context.Background())
	check(t, err)
	if !strings.Contains(strings.Join(notes, "\n"), part) {
		t.Fatalf("no note has %q: %q", part, notes)
	}
}
