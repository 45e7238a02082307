//go:build unix

package publish

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func open(t *testing.T, name string, flag int) *os.File {
	t.Helper()
	f, err := os.OpenFile(name, flag, 0o666)
	must(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func stat(t *testing.T, name string) fs.FileInfo {
	t.Helper()
	info, err := os.Lstat(name)
	must(t, err)
	return info
}

func TestRefusals(t *testing.T) {
	enter(t, tree{"in": "input", "piped": "input", "old": "old", "locked": "old", "dir/": "", "dir/sub/": ""})
	for link, to := range map[string]string{"to-in": "in", "to-new": "new", "to-sub": "dir/sub", "loop": "loop", "astray": "no/x"} {
		must(t, os.Symlink(to, link))
	}
	must(t, errors.Join(os.Link("in", "hard-in"), os.Link("old", "hard-old"), os.Chmod("locked", 0o444), unix.Mkfifo("fifo", 0o666)))
	before := snapshot(t)
	stdin := open(t, "piped", os.O_RDONLY)

	for _, c := range []struct {
		outputs, stdout, folder, want string
		conflict                      bool
	}{
		{outputs: "./in", want: "the output ./in is the same file as the input in", conflict: true},
		{outputs: "to-in", want: "the input in", conflict: true},
		{outputs: "hard-in", want: "the input in", conflict: true},
		{outputs: "fifo", want: "the input fifo", conflict: true},
		{outputs: "piped", want: "standard input", conflict: true},
		{outputs: "-", stdout: "in", want: "standard output is the same file as the input in", conflict: true},
		{outputs: "/dev/stdout", stdout: "in", want: "the input in", conflict: true},
		{outputs: "old -", stdout: "old", want: "the output old", conflict: true},
		{outputs: "- -", want: "standard output is named twice", conflict: true},
		{outputs: "- /dev/stdout", want: "standard output", conflict: true},
		{outputs: "new new", want: "named twice", conflict: true},
		{outputs: "new to-new", want: "the output new", conflict: true},
		{outputs: "old hard-old", want: "the output old", conflict: true},
		{outputs: "dir/new to-sub/../new", want: "the output dir/new", conflict: true},
		{outputs: "out/a/x out/a/./x", folder: "out", want: "out/a/x", conflict: true},
		{outputs: "dir", want: "cannot write dir: it is a folder"},
		{outputs: "dir/", want: "it is a folder"},
		{outputs: "out/a out/a/b", folder: "out", want: "cannot write out/a: it is a folder"},
		{outputs: "locked", want: "cannot write locked: it is read-only"},
		{outputs: "no/x", want: "cannot write no/x: no such file or directory; check the path, or create its folder"},
		{outputs: "out/x outer/x", folder: "out", want: "cannot write outer/x: no such file"},
		{outputs: "astray", want: "cannot write astray: no such file"},
		{outputs: "old/x", want: "not a directory"},
		{outputs: "old/x", folder: "old/", want: "cannot write old/: a file stands where a folder is needed"},
		{outputs: "loop", want: "too many levels"},
		{outputs: strings.Repeat("n", 300), want: "name too long"},
		{outputs: "", want: "its name is empty"},
	} {
		opts := Options{Inputs: []string{"in", "in", "missing", "fifo", "-"}, Folders: strings.Fields(c.folder), Stdin: stdin}
		if c.stdout != "" {
			opts.Stdout = open(t, c.stdout, os.O_WRONLY|os.O_APPEND)
		}
		_, err := Prepare(strings.Split(c.outputs, " "), opts)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrConflict) != c.conflict {
			t.Errorf("%s: got %v, want %q with conflict %v", c.outputs, err, c.want, c.conflict)
		}
		expectTree(t, before)
	}
}

func TestUnwritableFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write to any folder")
	}
	enter(t, nil)
	must(t, os.Mkdir("shut", 0o555))
	if _, err := Prepare([]string{"shut/x"}, Options{}); !errors.Is(err, fs.ErrPermission) {
		t.Fatalf("got %v", err)
	}
}

func TestPermissionsAndOwner(t *testing.T) {
	enter(t, tree{"private": "old", "shared": "old"})
	defer unix.Umask(unix.Umask(0o027))
	must(t, errors.Join(os.Chmod("private", 0o600), os.Chmod("shared", 0o666)))
	owner := os.Geteuid()
	if os.Chown("shared", 1234, -1) == nil {
		owner = 1234
	}
	must(t, run(realDisk{}, Options{Folders: []string{"out"}}, "shared", "out/new"))
	must(t, run(realDisk{}, Options{}, "private"))
	for name, want := range map[string]fs.FileMode{"private": 0o600, "shared": 0o666, "out/new": 0o640, "out": 0o750} {
		if got := stat(t, name).Mode().Perm(); got != want {
			t.Errorf("%s has mode %v, want %v", name, got, want)
		}
	}
	if got := stat(t, "shared").Sys().(*syscall.Stat_t).Uid; int(got) != owner {
		t.Errorf("the owner is %d, want %d", got, owner)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	enter(t, tree{"dir/old": "old"})
	must(t, errors.Join(os.Symlink("dir/next", "a"), os.Symlink("old", "dir/next"), os.Symlink("dir/new", "b")))
	must(t, run(realDisk{}, Options{}, "a", "b"))
	expectTree(t, tree{"dir/": "", "dir/old": "new a", "dir/new": "new b"})
}

func TestIsStream(t *testing.T) {
	enter(t, tree{"file": ""})
	must(t, errors.Join(unix.Mkfifo("fifo", 0o666), os.Symlink(os.DevNull, "null")))
	descriptor := fmt.Sprint("/dev/fd/", open(t, "file", os.O_WRONLY).Fd())
	for path, want := range map[string]bool{
		"-": true, "fifo": true, "null": true, "/dev/stdout": true, "/dev/stderr": true, descriptor: true,
		"file": false, "new": false, "no/x": false, ".": false, "": false,
	} {
		if IsStream(path) != want {
			t.Errorf("IsStream(%q) = %v", path, !want)
		}
	}
}

func TestStreamsAreWrittenInPlace(t *testing.T) {
	enter(t, tree{"log": "earlier, "})
	must(t, unix.Mkfifo("fifo", 0o666))
	received := make(chan []byte)
	go func() {
		text, _ := os.ReadFile("fifo")
		received <- text
	}()
	opts := Options{Inputs: []string{os.DevNull}, Stdout: open(t, "log", os.O_WRONLY|os.O_APPEND)}
	must(t, run(realDisk{}, opts, os.DevNull, "fifo", "/dev/stdout", os.DevNull))
	if got := string(<-received); got != "new fifo" {
		t.Errorf("the pipe carried %q", got)
	}
	expectTree(t, tree{"log": "earlier, new /dev/stdout"})
}

func TestClosedPipe(t *testing.T) {
	enter(t, nil)
	r, w, err := os.Pipe()
	must(t, errors.Join(err, r.Close()))
	s, err := Prepare([]string{"-"}, Options{Stdout: w})
	must(t, err)
	err = s.Write("-", func(w io.Writer) error {
		_, _ = io.WriteString(w, "a fill that drops the error")
		return nil
	})
	if !errors.Is(err, syscall.EPIPE) {
		t.Errorf("got %v", err)
	}
	must(t, w.Close())
}
