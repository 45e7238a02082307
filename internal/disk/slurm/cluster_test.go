//go:build linux

// The tests in the files named cluster_* need a real Slurm cluster. They skip
// unless `make test-cluster` has started one.

package slurm_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// awkward is a file name that a shell, sbatch or a careless parser would change.
const awkward = "a b'c\"d\ne$(touch oops)`f`%j%%;*问"

var clusterDir = os.Getenv("NEARDUP_TEST_CLUSTER")

func needCluster(t *testing.T) {
	if clusterDir == "" {
		t.Skip("needs the cluster of make test-cluster")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	text, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, text)
	}
	return strings.TrimSpace(string(text))
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for start := time.Now(); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 3*time.Minute {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// jobName finds the name of a run's jobs in what it has said.
var jobName = regexp.MustCompile(`neardup-[0-9a-f]{16}`).FindString

// wantNoJobs checks that a run has left nothing to wait or run.
func wantNoJobs(t *testing.T, said string) {
	t.Helper()
	if name := jobName(said); name != "" {
		if jobs := output(t, "squeue", "--noheader", "--states=pending,running", "--name="+name); jobs != "" {
			t.Errorf("jobs are left:\n%s", jobs)
		}
	}
}

// killNode ends a node's daemon and jobs as a power cut would. The node comes
// back when the test is over, which must not be a parallel one.
func killNode(t *testing.T, node string) {
	daemon, err := os.ReadFile(filepath.Join(clusterDir, node+".pid"))
	must(t, err)
	pids := []string{strings.TrimSpace(string(daemon))}
	for line := range strings.Lines(output(t, "scontrol", "listpids", "*", node)) {
		pid := strings.Fields(line)[0]
		status, _ := os.ReadFile("/proc/" + pid + "/status")
		if match := regexp.MustCompile(`PPid:\s*(\d+)`).FindSubmatch(status); match != nil {
			parent := string(match[1])
			if name, _ := os.ReadFile("/proc/" + parent + "/comm"); string(name) == "slurmstepd\n" {
				pids = append(pids, parent)
			}
			pids = append(pids, pid)
		}
	}
	// All stop first, so that no slurmstepd can report the death of its job.
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
		for _, text := range pids {
			if pid, _ := strconv.Atoi(text); pid > 1 {
				_ = syscall.Kill(pid, signal) // it may have ended
			}
		}
	}
	t.Cleanup(func() {
		must(t, exec.Command("slurmd", "-c", "-N", node).Run())
		await(t, "the node's return", func() bool { return output(t, "sinfo", "--noheader", "--format=%t", "--nodes="+node) == "idle" })
	})
}

// wrap returns a PATH with a shell script in front of one of Slurm's programs. The
// script finds that in $real, and may keep notes in files whose names begin with $0.
func wrap(t *testing.T, program, script string) string {
	path, err := exec.LookPath(program)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, program), fmt.Appendf(nil, "#!/bin/sh\nreal='%s'\n%s\nexec \"$real\" \"$@\"\n", path, script), 0o700))
	return dir + ":" + os.Getenv("PATH")
}
