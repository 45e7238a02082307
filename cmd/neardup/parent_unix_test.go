//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// startChild starts a run as the Python package does. It never ends by itself, since no one reads its output.
func startChild(t *testing.T, folder string) (run *exec.Cmd, lifeline io.WriteCloser, messages *bufio.Reader) {
	t.Helper()
	t.Chdir(t.TempDir())
	check(t, os.Mkdir(folder, 0o700))
	input := filepath.Join(folder, "data.txt")
	writeLines(t, input, []string{"花呗怎么还款"})
	check(t, unix.Mkfifo("pipe", 0o600))
	run = exec.CommandContext(t.Context(), "neardup", "dedup", input, "-o", "pipe")
	run.Env = append(run.Environ(), parentVariable+"="+folder)
	lifeline, err := run.StdinPipe()
	check(t, err)
	stderr, err := run.StderrPipe()
	check(t, err)
	check(t, run.Start())
	return run, lifeline, bufio.NewReader(stderr)
}

func TestAChildEndsWithItsParent(t *testing.T) {
	ways := map[string]func(io.WriteCloser) error{
		"dead": io.WriteCloser.Close,
		"asking": func(lifeline io.WriteCloser) error {
			_, err := io.WriteString(lifeline, "\n")
			return err
		},
	}
	for name, end := range ways {
		t.Run(name, func(t *testing.T) {
			run, lifeline, messages := startChild(t, parentFolderPrefix+"1")
			first, err := messages.ReadString('\n')
			check(t, err)
			if first[0] != '\x1e' {
				t.Errorf("the first line is %q, and no progress", first)
			}
			check(t, end(lifeline))
			_ = run.Wait()
			if run.ProcessState.ExitCode() != exitInterrupted {
				t.Errorf("got %v", run.ProcessState)
			}
			expectFiles(t, "pipe")
		})
	}
}

func TestAChildRemovesNoOtherFolder(t *testing.T) {
	run, _, messages := startChild(t, "precious")
	_, err := messages.ReadString('\n')
	check(t, err)
	check(t, run.Process.Signal(os.Interrupt))
	_ = run.Wait()
	expectFiles(t, "pipe", "precious")
}
