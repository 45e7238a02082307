package slurm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/base/work"
)

func TestCheckNamesTheMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := Check(); err == nil || !strings.Contains(err.Error(), "sbatch") {
		t.Errorf("got %v", err)
	}
}

func TestCheckOptions(t *testing.T) {
	for _, option := range []string{"--partition=a", "-pday", "-c4", "--mem=4G", "--wait-all-nodes=1", "--exclusive", "--requeue", "-v", "--comment=--wait"} {
		if err := CheckOptions([]string{option}); err != nil {
			t.Errorf("%q: %v", option, err)
		}
	}
	for _, option := range []string{"--array=1-3", "--arr=1", "-a1", "--dependency=singleton", "--wrap=true", "--wait", "-W", "-vW", "-Jmine", "--test-only", "short", ":", "", "-", "--"} {
		if CheckOptions([]string{"-c4", option}) == nil {
			t.Errorf("%q was accepted", option)
		}
	}
}

func TestSplit(t *testing.T) {
	var tasks []work.Task
	for _, index := range []int{0, 1, 2, 5, 8, 9, 10, 35, 36} {
		tasks = append(tasks, work.Task{Stage: "keys", Index: index})
	}
	var got []string
	for _, a := range split(tasks, 10) {
		got = append(got, fmt.Sprintf("%d+%s", a.first, a.elements()))
	}
	if want := []string{"0+0-2,5,8-9", "10+0", "30+5-6"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The test cluster cannot bring about most of these states.
func TestStatus(t *testing.T) {
	for line, want := range map[string]string{
		"RUNNING|0|None":                        "",
		"COMPLETING|0|None":                     "",
		"SUSPENDED|0|None":                      "",
		"PENDING|0|ReqNodeNotAvail, Reserved":   "",
		"PENDING|0|JobHeldUser":                 "",
		"PENDING|0|DependencyNeverSatisfied":    "DependencyNeverSatisfied",
		"PENDING|0|launch failed requeued held": "launch failed",
		"FAILED|256|NonZeroExitCode":            "status 1",
		"FAILED|9|JobLaunchFailure":             "signal 9",
		"FAILED|1:0|NonZeroExitCode":            "status 1",
		"FAILED|137:0|NonZeroExitCode":          "status 137",
		"FAILED|0:9|RaisedSignal":               "signal 9",
		"REQUEUED|0:0|BeginTime":                "",
		"REQUEUE_HOLD|0:0|JobHoldMaxRequeue":    "held (JobHoldMaxRequeue)",
		"RESV_DEL_HOLD|0:0|ReservationDeleted":  "ReservationDeleted",
		"TIMEOUT|15|TimeLimit":                  "out of time",
		"OUT_OF_MEMORY|253|OutOfMemory":         "out of memory",
		"PREEMPTED|0|None":                      "preempted",
	} {
		s := parseQueue("7|3|" + line + "\n")["7_3"]
		if over := !s.queued() || s.stuck(); over != (want != "") || !strings.Contains(s.ending(), want) {
			t.Errorf("%s: over is %v, and the job %s", line, over, s.ending())
		}
	}
}

func TestRedoStatusInBothSpellings(t *testing.T) {
	for _, exit := range []string{"19200", "75:0"} {
		s := parseQueue("7|3|FAILED|" + exit + "|NonZeroExitCode\n")["7_3"]
		if s.exitCode != RedoStatus || s.signal != 0 {
			t.Errorf("%s is read as %+v", exit, s)
		}
	}
}
