package slurm

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
)

const (
	maxAttempts = 4
	quotedLines = 10
	quotedBytes = 4096
)

// countFailures tells the user of the attempts that left no result, and returns
// an error if one was its task's last.
func (c *coordinator) countFailures(attempts []attempt) error {
	var failed []attempt
	for _, a := range attempts {
		if a.done {
			continue
		}
		c.failures[a.task]++
		if c.failures[a.task] == maxAttempts {
			return c.giveUp(a)
		}
		failed = append(failed, a)
	}
	if len(failed) == 0 {
		return nil
	}
	first, others := failed[0], ""
	if len(failed) > 1 {
		others = fmt.Sprintf(", and %d more did not finish", len(failed)-1)
	}
	c.Say("Task %s %d (job %s) %s%s. Trying again.",
		first.task.Stage, first.task.Index, first.job, first.ending(), others)
	return nil
}

func (c *coordinator) giveUp(a attempt) error {
	summary := fmt.Sprintf("task %s %d failed %d times; the last time, as job %s, it %s%s",
		a.task.Stage, a.task.Index, maxAttempts, a.job, a.ending(), remedies[a.state])
	path := filepath.Join(c.Logs, logName(a.task.Stage, a.job))
	lines, err := lastLines(path)
	if err != nil {
		return fmt.Errorf("%s\nIt left no log at %s: either it never started, "+
			"or its node does not share the work folder", summary, path)
	}
	return fmt.Errorf("%s\nIts log is %s, which ends:\n  %s", summary, path, strings.Join(lines, "\n  "))
}

var remedies = map[string]string{
	"TIMEOUT":       "; ask for more with " + option.Sbatch.String() + "=--time=MINUTES",
	"OUT_OF_MEMORY": "; ask for more with " + option.Sbatch.String() + "=--mem=SIZE",
	"PREEMPTED":     "; with " + option.Sbatch.String() + "=--requeue, Slurm repeats such a task as often as it takes",
}

// ending says how a job that left no result has ended.
func (s status) ending() string {
	switch s.state {
	case "":
		return "left the queue without a result"
	case "COMPLETED":
		return "ended well, but its result is not in the work folder"
	case "CANCELLED":
		return "was cancelled"
	case "PREEMPTED":
		return "was preempted"
	case "TIMEOUT":
		return "ran out of time"
	case "OUT_OF_MEMORY":
		return "ran out of memory"
	case "NODE_FAIL", "BOOT_FAIL":
		return "lost its node"
	case "REQUEUE_HOLD":
		return fmt.Sprintf("was requeued and then held (%s)", s.reason)
	case "FAILED":
		if s.signal != 0 {
			return fmt.Sprintf("was killed by signal %d", s.signal)
		}
		if s.exitCode != 0 {
			return fmt.Sprintf("ended with status %d", s.exitCode)
		}
	}
	return fmt.Sprintf("was left in the state %s (%s)", s.state, s.reason)
}

func lastLines(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	_, _ = file.Seek(-quotedBytes, io.SeekEnd) // a shorter file is read from its start
	text, err := io.ReadAll(file)
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(text), "")), "\n")
	return lines[max(len(lines)-quotedLines, 0):], err
}
