//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/neardup/neardup/internal/text/synthetic"
)

func expectFiles(t *testing.T, want ...string) {
	t.Helper()
	got, err := filepath.Glob("*")
	check(t, err)
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

// startBlocked starts a run that has written its outputs, but cannot publish
// them until the pipe that it writes the dropped records to is read.
func startBlocked(t *testing.T) (run *exec.Cmd, pipe *os.File) {
	t.Helper()
	t.Chdir(t.TempDir())
	writeLines(t, "pool.txt", synthetic.Copies.Lines(20_000))
	writeLines(t, "clean.txt", []string{"last night"})
	check(t, unix.Mkfifo("pipe", 0o600))
	run = exec.CommandContext(t.Context(), "neardup", "dedup", "pool.txt", "-o", "clean.txt", "--dropped", "pipe")
	check(t, run.Start())
	pipe, err := os.Open("pipe")
	check(t, err)
	t.Cleanup(func() { _ = pipe.Close() })
	return run, pipe
}

func TestASignalLeavesTheLastOutput(t *testing.T) {
	// Under nohup a child would inherit that SIGHUP is ignored, unless this process catches it.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	for sent, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGHUP: 130, syscall.SIGKILL: -1} {
		t.Run(sent.String(), func(t *testing.T) {
			run, _ := startBlocked(t)
			check(t, run.Process.Signal(sent))
			_ = run.Wait()
			if run.ProcessState.ExitCode() != status || readLines(t, "clean.txt")[0] != "last night" {
				t.Errorf("got %v, and %q", run.ProcessState, readLines(t, "clean.txt"))
			}
			if sent == syscall.SIGKILL { // what it left goes with the next run
				succeed(t, "neardup", "dedup", "pool.txt", "-o", "/dev/null", "--summary", "clean.txt")
			}
			expectFiles(t, "clean.txt", "pipe", "pool.txt")
		})
	}
}

func TestAnInputThatChangesIsAnError(t *testing.T) {
	run, pipe := startBlocked(t)
	writeLines(t, "pool.txt", []string{"something else"})
	_, err := io.Copy(io.Discard, pipe)
	check(t, err)
	_ = run.Wait()
	if run.ProcessState.ExitCode() != exitFailed || readLines(t, "clean.txt")[0] != "last night" {
		t.Errorf("got %v, and %q", run.ProcessState, readLines(t, "clean.txt"))
	}
	expectFiles(t, "clean.txt", "pipe", "pool.txt")
}

func TestAFullDiskPublishesNothing(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full")
	}
	t.Chdir(t.TempDir())
	writeLines(t, "pool.txt", []string{"a", "a"})
	output, err := exec.CommandContext(t.Context(), "neardup", "dedup", "pool.txt", "-o", "clean.txt", "--report", "/dev/full").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "space") {
		t.Errorf("got %v: %s", err, output)
	}
	expectFiles(t, "pool.txt")
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "pool.txt", synthetic.Copies.Lines(100_000))
	var messages strings.Builder
	run := exec.CommandContext(t.Context(), "neardup", "pairs", "pool.txt", "--quiet")
	run.Stderr = &messages
	pipe, err := run.StdoutPipe()
	check(t, err)
	check(t, run.Start())
	_, err = bufio.NewReader(pipe).ReadString('\n')
	check(t, err)
	check(t, pipe.Close())
	if err := run.Wait(); err != nil || messages.Len() > 0 {
		t.Errorf("got %v: %s", err, &messages)
	}
}

func TestAClosedPipeLosesNoFile(t *testing.T) {
	for flags, want := range map[string][]string{
		"dedup -o clean.txt --report -": {"clean.txt", "pool.txt"},
		"dedup -o - --held held.txt":    {"held.txt", "pool.txt"},
		"pairs --summary s.json":        {"pool.txt", "s.json"},
	} {
		t.Chdir(t.TempDir())
		writeLines(t, "pool.txt", []string{"退款多久到账", "请问退款多久到账"})
		reader, writer, err := os.Pipe()
		check(t, err)
		check(t, reader.Close())
		var messages strings.Builder
		run := exec.CommandContext(t.Context(), "neardup", append(strings.Fields(flags), "pool.txt")...)
		run.Stdout, run.Stderr = writer, &messages
		if err := run.Run(); err != nil || !strings.Contains(messages.String(), "standard output left before the end") {
			t.Errorf("%s: got %v: %s", flags, err, &messages)
		}
		check(t, writer.Close())
		expectFiles(t, want...)
	}
}

func expectMode(t *testing.T, want os.FileMode, paths ...string) {
	t.Helper()
	for _, path := range paths {
		info, err := os.Stat(path)
		check(t, err)
		if info.Mode() != want {
			t.Errorf("%s has the mode %v, want %v", path, info.Mode(), want)
		}
	}
}

func TestPrivateTextsStayPrivate(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	for private, want := range map[string]os.FileMode{"new.txt": 0o600, "pool.txt": 0o600, "out.txt": 0o600, "rules.txt": 0o644} {
		t.Chdir(t.TempDir())
		for _, path := range []string{"new.txt", "pool.txt", "out.txt", "rules.txt"} {
			writeLines(t, path, nil)
		}
		check(t, os.Chmod(private, 0o600))
		succeed(t, "sh", "-ec", `
			run="neardup dedup new.txt --against pool.txt --rules rules.txt -o out.txt"
			$run --dry-run --report dry.csv
			$run --held h.txt --dropped d.txt --report r.csv --summary s.json
			neardup review --import r.csv`)
		expectMode(t, want, "dry.csv", "h.txt", "d.txt", "r.csv", "r.csv.neardup", "r.decisions.jsonl")
		expectMode(t, 0o644, "s.json")
	}
}

func TestRunsAimedAtOneOutputDoNotMix(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 10 {
		var runs []*exec.Cmd
		for i := range 6 {
			name := fmt.Sprint("run", i)
			writeLines(t, name, []string{name, name})
			runs = append(runs, exec.CommandContext(t.Context(), "neardup", "dedup", name, "-o", "clean.txt", "--dropped", "dropped.txt"))
			check(t, runs[i].Start())
		}
		for _, run := range runs {
			check(t, run.Wait())
		}
		winner := readLines(t, "clean.txt")[0]
		for _, path := range []string{"dropped.txt", "clean.txt.report.csv", "clean.txt.report.csv.neardup"} {
			if lines := readLines(t, path); !strings.Contains(strings.Join(lines, ""), winner) {
				t.Fatalf("the output is from %s, but %s holds %q", winner, path, lines)
			}
		}
	}
}
