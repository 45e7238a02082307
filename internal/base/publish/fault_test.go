package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// faultyDisk asks before, ahead of each call, whether that call should fail.
type faultyDisk struct {
	before func(call string) error
}

func (d faultyDisk) try(call string, do func() error) error {
	if err := d.before(call); err != nil {
		return &fs.PathError{Op: call, Path: temporaryPrefix, Err: err}
	}
	return do()
}

func (d faultyDisk) create(name, like string, privacy Privacy) (f file, err error) {
	err = d.try("create", func() (err error) { f, err = realDisk{}.create(name, like, privacy); return err })
	return faultyFile{f, d}, err
}

func (d faultyDisk) mkdir(name string) error {
	return d.try("mkdir", func() error { return realDisk{}.mkdir(name) })
}

func (d faultyDisk) link(from, to string) error {
	return d.try("link", func() error { return realDisk{}.link(from, to) })
}

func (d faultyDisk) rename(from, to string) error {
	return d.try("rename", func() error { return realDisk{}.rename(from, to) })
}

func (d faultyDisk) remove(name string) error {
	return d.try("remove", func() error { return realDisk{}.remove(name) })
}

func (d faultyDisk) syncFolder(name string) error {
	return d.try("syncFolder", func() error { return realDisk{}.syncFolder(name) })
}

type faultyFile struct {
	file
	disk faultyDisk
}

func (f faultyFile) Write(p []byte) (n int, err error) {
	err = f.disk.try("write", func() (err error) { n, err = f.file.Write(p); return err })
	return n, err
}

func (f faultyFile) Sync() error { return f.disk.try("sync", f.file.Sync) }

func (f faultyFile) Close() error {
	err := f.file.Close() // a failed close frees the descriptor too
	return f.disk.try("close", func() error { return err })
}

// The nightly run replaces three files and adds one in a new folder.
var (
	nightlyOutputs = []string{"report", "out/a", "out/sub/b", "summary"}
	nightlyOptions = Options{Folders: []string{"out"}}
)

func lastNight() tree {
	return tree{"report": "old", "out/": "", "out/a": "old", "summary": "old"}
}

func tonight() tree {
	files := tree{"out/": "", "out/sub/": ""}
	for _, name := range nightlyOutputs {
		files[name] = "new " + name
	}
	return files
}

// atCall is a disk on which event happens ahead of call number n.
func atCall(n int, hardLinks bool, event func(call string) error) disk {
	return faultyDisk{func(call string) error {
		if call == "link" && !hardLinks {
			return errors.ErrUnsupported
		}
		n--
		if n == -1 {
			return event(call)
		}
		return nil
	}}
}

func nightlyCalls(t *testing.T) (calls []string) {
	enter(t, lastNight())
	must(t, run(faultyDisk{func(call string) error { calls = append(calls, call); return nil }}, nightlyOptions, nightlyOutputs...))
	return calls
}

// expectWholeFiles checks what must hold at every moment: each output is whole,
// old or new, and none is new unless those before it are.
func expectWholeFiles(t *testing.T) {
	t.Helper()
	got, allNew := snapshot(t), true
	for _, name := range nightlyOutputs {
		text, exists := got[name]
		old, existed := lastNight()[name]
		allNew = allNew && text == tonight()[name]
		if !allNew && (text != old || exists != existed) {
			t.Fatalf("%s is partial, lost or out of order in %q", name, got)
		}
	}
}

func TestSyncsComeBeforeAndAfterRenames(t *testing.T) {
	calls := slices.DeleteFunc(nightlyCalls(t), func(call string) bool { return call != "rename" && !strings.HasPrefix(call, "sync") })
	want := strings.Repeat("sync ", 4) + "syncFolder" + strings.Repeat(" rename syncFolder", 4)
	if got := strings.Join(calls, " "); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestEachCallFailsInTurn(t *testing.T) {
	for _, hardLinks := range []bool{true, false} {
		for n := 0; ; n++ {
			enter(t, lastNight())
			failed := ""
			err := run(atCall(n, hardLinks, func(call string) error { failed = call; return syscall.ENOSPC }), nightlyOptions, nightlyOutputs...)
			got, want := snapshot(t), tonight()
			if err != nil {
				want = lastNight()
				if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "free some space") || strings.Contains(err.Error(), temporaryPrefix) {
					t.Errorf("call %d, %s: unhelpful error: %v", n, failed, err)
				}
			} else if failed != "" && failed != "link" && failed != "remove" {
				t.Errorf("call %d: a failed %s went unnoticed", n, failed)
			}
			if failed == "remove" { // a temporary stays, and perhaps its folder
				maps.DeleteFunc(got, func(name, _ string) bool { _, wanted := want[name]; return !wanted })
			}
			if !maps.Equal(got, want) {
				t.Errorf("call %d, %s: the folder holds %q, want %q", n, failed, got, want)
			}
			if failed == "" {
				break
			}
		}
	}
}

func TestDiskFailsForGood(t *testing.T) {
	for n := range nightlyCalls(t) {
		enter(t, lastNight())
		err := run(faultyDisk{func(string) error {
			n--
			if n < 0 {
				return syscall.EIO
			}
			return nil
		}}, nightlyOptions, nightlyOutputs...)
		expectWholeFiles(t)
		if changed := snapshot(t)["report"] != "old"; err != nil && changed != strings.Contains(err.Error(), "undoing") {
			t.Errorf("report changed: %v, but the error is: %v", changed, err)
		}
	}
}

func TestAbortDuringEachCall(t *testing.T) {
	for n := 0; ; n++ {
		enter(t, lastNight())
		s, err := Prepare(nightlyOutputs, nightlyOptions)
		must(t, err)
		aborted := make(chan struct{})
		left := n
		s.disk = faultyDisk{func(string) error {
			if s.running.Err() == nil {
				left--
				if left < 0 {
					go func() { s.Abort(); close(aborted) }()
					<-s.running.Done()
				}
			}
			return nil
		}}
		err = writeAndCommit(s, nightlyOutputs)
		if left >= 0 {
			must(t, err)
			return
		}
		<-aborted
		if err == nil {
			expectTree(t, tonight())
		} else if expectTree(t, lastNight()); !errors.Is(err, errAborted) {
			t.Errorf("call %d: got %v", n, err)
		}
	}
}

func TestAbortDoesNotWaitForAStalledDisk(t *testing.T) {
	enter(t, lastNight())
	s, err := Prepare(nightlyOutputs, nightlyOptions)
	must(t, err)
	s.disk = faultyDisk{func(call string) error {
		if call == "rename" && s.running.Err() == nil {
			s.Abort() // the rename hangs until Abort is back
		}
		return nil
	}}
	if err := writeAndCommit(s, nightlyOutputs); !errors.Is(err, errAborted) {
		t.Fatalf("got %v", err)
	}
	expectTree(t, lastNight())
}

const killAtVariable = "PUBLISH_TEST_KILL_AT"

// TestMain doubles as the run that TestKillAtEachCall kills.
func TestMain(m *testing.M) {
	var n int
	var hardLinks bool
	if _, err := fmt.Sscan(os.Getenv(killAtVariable), &n, &hardLinks); err != nil {
		os.Exit(m.Run())
	}
	err := run(atCall(n, hardLinks, func(string) error {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}), nightlyOptions, nightlyOutputs...)
	if err != nil {
		fmt.Print(err)
	}
}

func TestKillAtEachCall(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	for _, hardLinks := range []bool{true, false} {
		for n, killed := 0, true; killed; n++ {
			enter(t, lastNight())
			child := exec.CommandContext(t.Context(), self)
			child.Env = append(os.Environ(), fmt.Sprint(killAtVariable, "=", n, hardLinks))
			output, err := child.CombinedOutput()
			if errors.Is(err, syscall.ENOEXEC) {
				t.Skip("an emulated test cannot start itself")
			}
			_, killed = errors.AsType[*exec.ExitError](err)
			if len(output) > 0 || n == 0 && !killed {
				t.Fatalf("call %d: %v: %s", n, err, output)
			}
			expectWholeFiles(t)
			must(t, run(realDisk{}, nightlyOptions, nightlyOutputs...))
			expectTree(t, tonight()) // with the killed run's temporaries swept
		}
	}
}

func TestSweepSparesRunsThatMayBeAlive(t *testing.T) {
	me := newTemporaryNames()
	const noProcess = 1 << 30
	name := func(machine uint32, pid int, age time.Duration) string {
		return fmt.Sprintf(temporaryFormat, machine, pid, time.Now().Add(-age).Unix(), 0xabc)
	}
	want := tree{
		name(me.machine, me.pid, time.Hour):             "",
		name(me.machine+1, noProcess, time.Hour):        "",
		name(me.machine, noProcess, time.Hour) + ".bak": "",
		".neardup-notes.tmp":                            "",
	}
	files := tree{name(me.machine, noProcess, 0): "", name(me.machine+1, me.pid, orphanAge+time.Minute): ""}
	maps.Copy(files, want)
	enter(t, files)
	s, err := Prepare([]string{"clean"}, Options{})
	must(t, err)
	s.Abort()
	expectTree(t, want)
}
