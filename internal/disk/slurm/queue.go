package slurm

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	// outageLimit is how long squeue may fail: enough for a controller to restart.
	outageLimit = 10 * time.Minute
	// killLimit is how long cancelled jobs are waited for. Slurm sends SIGKILL
	// after 30 seconds by default, but cannot reach a job on a lost node.
	killLimit = 45 * time.Second
	// exitLimit is how long scancel may hold up the end of a run.
	exitLimit = 10 * time.Second
)

// status is what squeue says of an array's element. It is zero for one that Slurm
// has forgotten, as it does some time after the end.
type status struct {
	state, reason    string
	exitCode, signal int
}

// queued reports whether the controller has yet to finish with the job.
func (s status) queued() bool {
	switch s.state {
	case "", "COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL", "PREEMPTED",
		"DEADLINE":
		return false
	}
	return true
}

// stuck reports whether the job is queued, but will not run without help.
func (s status) stuck() bool {
	switch s.state {
	case "SPECIAL_EXIT", "REQUEUE_HOLD", "RESV_DEL_HOLD":
		return true
	case "PENDING":
		return s.reason == "DependencyNeverSatisfied" || s.reason == "JobHoldMaxRequeue" ||
			strings.Contains(s.reason, "requeued held")
	}
	return false
}

func (s status) succeeded() bool { return s.state == "COMPLETED" }

// queue is the status of each of our jobs, by names such as 1234_5.
type queue map[string]status

const queueFormat = "ArrayJobID:|,ArrayTaskID:|,State:|,exit_code:|,Reason:"

func parseQueue(text string) queue {
	q := queue{}
	for line := range strings.Lines(text) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 5)
		if len(fields) < 5 {
			continue
		}
		s := status{state: fields[2], reason: fields[4]}
		s.exitCode, s.signal = parseExit(fields[3])
		q[fields[0]+"_"+fields[1]] = s
	}
	return q
}

// parseExit reads "CODE:SIGNAL", as squeue prints it since Slurm 23.02, or the
// one number of wait(2), as it did before.
func parseExit(text string) (code, signal int) {
	first, second, isPair := strings.Cut(text, ":")
	number, _ := strconv.Atoi(first)
	if !isPair {
		return number >> 8 & 0xff, number & 0x7f
	}
	signal, _ = strconv.Atoi(second)
	return number, signal
}

func (q queue) empty() bool {
	for _, s := range q {
		if s.queued() {
			return false
		}
	}
	return true
}

// ours returns the options that pick our jobs, followed by more.
func (c *coordinator) ours(more ...string) []string {
	return append([]string{"--user=" + strconv.Itoa(os.Getuid()), "--name=" + c.name}, more...)
}

// insist repeats a command until the controller answers.
func (c *coordinator) insist(ctx context.Context, program string, args []string) (string, error) {
	for start, first := time.Now(), true; ; first = false {
		output, err := command(ctx, program, args...)
		if err == nil || ctx.Err() != nil {
			return output, err
		}
		if time.Since(start) > outageLimit {
			return "", fmt.Errorf("cannot reach Slurm: %w; run again to resume", err)
		}
		if first {
			c.Say("Slurm does not answer; still trying: %v", err)
		}
		if err := pause(ctx, start); err != nil {
			return "", err
		}
	}
}

func (c *coordinator) queue(ctx context.Context) (queue, error) {
	text, err := c.insist(ctx, "squeue",
		c.ours("--all", "--states=all", "--array", "--noheader", "--Format="+queueFormat))
	return parseQueue(text), err
}

// clearQueue cancels our jobs, waits until they are gone, and reports whether there were any.
func (c *coordinator) clearQueue(ctx context.Context) (found bool, err error) {
	for start := time.Now(); time.Since(start) < killLimit; found = true {
		q, err := c.queue(ctx)
		if err != nil {
			return found, err
		}
		if q.empty() {
			c.submitted = false
			break
		}
		if !found {
			if _, err := c.insist(ctx, "scancel", c.ours()); err != nil {
				return true, err
			}
		}
		if err := pause(ctx, start); err != nil {
			return true, err
		}
	}
	return found, nil
}

// cancelOnExit cancels our jobs even if ctx has ended, and does not wait for them.
func (c *coordinator) cancelOnExit(ctx context.Context) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), exitLimit)
	defer stop()
	if _, err := c.insist(ctx, "scancel", c.ours()); err != nil {
		c.Say("Jobs may be left in the queue. Cancel them with: scancel --name=%s", c.name)
	}
}
