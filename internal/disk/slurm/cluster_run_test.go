//go:build linux

package slurm_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/disk/slurm"
)

func TestEachTaskRunsOnce(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0}, []int{0, 1, 2, 5, 9, 10, 511}, []int{3})
	tr.Options = []string{"--cpus-per-task=2"}
	must(t, tr.run())
	tr.wantAttempts("1 1111111 1")
	wantText(t, tr.transcript(), "a 1/1", "b 7/7", "c 1/1")
	if got := lines(tr.file("b.511.done")); fmt.Sprint(got) != "[2]" {
		t.Errorf("the task had %v processors", got)
	}
}

func TestAwkwardFolders(t *testing.T) {
	t.Parallel()
	for i, folder := range []string{awkward, awkward + `\%A\\`} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t, folder, []int{0, 1})
			must(t, tr.run())
			tr.wantAttempts("11")
			files, err := os.ReadDir(tr.Logs)
			must(t, err)
			if len(files) != 3 {
				t.Errorf("want the script and two logs, got %v", files)
			}
			for _, file := range files {
				if info, _ := file.Info(); info.Mode().Perm() != 0o600 {
					t.Errorf("%s has the mode %v", file.Name(), info.Mode())
				}
			}
		})
	}
}

func TestFailedTaskIsRetried(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ plan, scancel, attempts, said string }{
		{"fail", "", "12 1", "ended with status 1"},
		{"crash", "", "12 1", "ended with status 137"},
		{"kill-script", "", "12 1", "was killed by signal 9"},
		{"finish-and-fail", "", "11 1", ""},
		{"hang", "--quiet", "12 1", "was cancelled"},
		{"hang", "--signal=KILL --full", "12 1", "Trying again"},
	} {
		t.Run(c.plan+c.scancel, func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t, "work", []int{0, 1}, []int{0})
			tr.plan("a.1", c.plan)
			wait := tr.start(t.Context())
			if c.scancel != "" {
				job := tr.running("a.1")
				output(t, "scancel", append(strings.Fields(c.scancel), job)...)
			}
			must(t, wait())
			tr.wantAttempts(c.attempts)
			wantText(t, tr.transcript(), c.said)
		})
	}
}

func TestTaskCancelledWhileItWaits(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0, 1, 2})
	tr.Options = []string{"--hold"}
	wait := tr.start(t.Context())
	submitted := regexp.MustCompile(`: job (\d+)\.`)
	array := func(round int) string {
		await(t, "a submission", func() bool { return len(submitted.FindAllString(tr.transcript(), -1)) > round })
		return submitted.FindAllStringSubmatch(tr.transcript(), -1)[round][1]
	}
	await(t, "the reason for the wait", func() bool { return strings.Contains(tr.transcript(), "JobHeldUser") })
	output(t, "scancel", array(0)+"_1")
	output(t, "scontrol", "release", array(0))
	output(t, "scontrol", "release", array(1))
	must(t, wait())
	tr.wantAttempts("111")
}

func TestTaskAtTheRequeueLimitIsRetried(t *testing.T) {
	tr := newTrial(t, "work", []int{0, 1}, []int{0})
	// Only failing nodes bring a job to the limit, so one that is held by hand is shown as such.
	const asAtTheLimit = `s/PENDING|0|job requeued in held state/REQUEUE_HOLD|0:0|JobHoldMaxRequeue/`
	t.Setenv("PATH", wrap(t, "squeue", `"$real" "$@" | sed '`+asAtTheLimit+`'; exit`))
	tr.Options = []string{"--requeue"}
	tr.plan("a.1", "hang")
	wait := tr.start(t.Context())
	output(t, "scontrol", "requeuehold", tr.running("a.1"))
	must(t, wait())
	tr.wantAttempts("12 1")
	wantText(t, tr.transcript(), "was requeued and then held (JobHoldMaxRequeue)")
}

func TestTaskKeepsFailing(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0, 12}, []int{0})
	tr.plan("a.12", "fail", "fail", "fail", "fail")
	message := fmt.Sprint(tr.run())
	tr.wantAttempts("14 0")
	job := lines(tr.file("a.12.attempts"))[3]
	wantText(t, message, "task a 12 failed 4 times", filepath.Join(tr.Logs, "a-"+job+".log"), "the last line")
	if strings.Contains(message, "the first line") {
		t.Error("the whole log is quoted")
	}
}

func TestRedo(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0, 1}, []int{0})
	tr.plan("a.0", "redo")
	if err := tr.run(); !errors.Is(err, slurm.ErrRedo) {
		t.Fatalf("got %v", err)
	}
	must(t, tr.run())
}

func TestInterrupt(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0}, []int{0, 1})
	tr.plan("a.0", "hang")
	ctx, interrupt := context.WithCancel(t.Context())
	wait := tr.start(ctx)
	tr.running("a.0")
	interrupt()
	if err := wait(); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	tr.wantAttempts("1 00")
}

func TestOnlyOurLeftoversAreCancelled(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0})
	must(t, tr.run())
	must(t, os.Remove(tr.file("a.0.done")))
	submit := func(name string) string {
		return output(t, "sbatch", "--parsable", "--hold", "--output=/dev/null", "--job-name="+name, "--wrap=true")
	}
	leftover, other := submit(jobName(tr.transcript())), submit("neardup-0123456789abcdef")
	must(t, tr.run())
	wantText(t, tr.transcript(), "an earlier run")
	wantText(t, output(t, "squeue", "--states=all", "--format=%i %T"), leftover+" CANCELLED", other+" PENDING")
	output(t, "scancel", other)
}

func TestRefusedSubmission(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0})
	tr.Options = []string{"--partition=nowhere"}
	wantText(t, fmt.Sprint(tr.run()), "cannot submit", "nowhere")
}

func TestResultsThatShowLate(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "work", []int{0})
	done, visible := tr.Done, time.Time{}
	tr.Done = func(task work.Task) bool {
		if visible.IsZero() && done(task) {
			visible = time.Now().Add(3 * time.Second)
		}
		return !visible.IsZero() && time.Now().After(visible)
	}
	must(t, tr.run())
	tr.wantAttempts("1")
}

func TestUnhelpfulSite(t *testing.T) {
	tr := newTrial(t, "work", []int{0}, []int{0, 10})
	// The third submission is refused, as are the second and third questions. Jobs
	// are forgotten as they end, and the user's defaults would hide or block them.
	t.Setenv("PATH", wrap(t, "sbatch", `echo >>"$0.calls"; [ $(wc -l <"$0.calls") != 3 ] || { echo QOSMaxSubmitJobPerUserLimit >&2; exit 1; }`))
	t.Setenv("PATH", wrap(t, "squeue", `echo >>"$0.calls"; case $(wc -l <"$0.calls") in 2|3) exit 1; esac; "$real" "$@" | grep -vE 'COMPLETED|FAILED'; exit 0`))
	t.Setenv("SBATCH_WAIT", "1")
	t.Setenv("SQUEUE_PARTITION", "nowhere")
	tr.plan("b.10", "redo")
	if err := tr.run(); !errors.Is(err, slurm.ErrRedo) {
		t.Fatalf("got %v", err)
	}
	tr.wantAttempts("1 11")
	wantText(t, tr.transcript(), "QOSMaxSubmitJobPerUserLimit", "does not answer")
}
