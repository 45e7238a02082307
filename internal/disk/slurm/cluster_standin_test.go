//go:build linux

package slurm_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/disk/slurm"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 5 && os.Args[1] == "stand-in" {
		os.Exit(standIn(filepath.Join(os.Args[2], os.Args[3]+"."+os.Args[4])))
	}
	os.Exit(m.Run())
}

// standIn is a task whose files begin with path. It adds a line to path.attempts,
// acts out that attempt's word in path.plan, and by default makes path.done.
func standIn(path string) (status int) {
	attempt := len(lines(path + ".attempts"))
	file, _ := os.OpenFile(path+".attempts", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	fmt.Fprintf(file, "%s_%s\n", os.Getenv("SLURM_ARRAY_JOB_ID"), os.Getenv("SLURM_ARRAY_TASK_ID"))
	finish := func() { _ = os.WriteFile(path+".done", []byte(os.Getenv("SLURM_CPUS_PER_TASK")), 0o600) }

	switch plan := append(lines(path+".plan"), make([]string, attempt+1)...); plan[attempt] {
	case "fail":
		fmt.Fprintln(os.Stderr, "the first line"+strings.Repeat("\nand so on", 1000)+"\nthe last line")
		return 1
	case "redo":
		return slurm.RedoStatus
	case "crash":
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "kill-script":
		_ = syscall.Kill(os.Getppid(), syscall.SIGKILL)
	case "hang":
		time.Sleep(time.Hour)
	case "finish-and-fail":
		finish()
		return 1
	default:
		finish()
	}
	return 0
}

func lines(path string) []string {
	text, _ := os.ReadFile(path)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// trial is a job of stand-ins.
type trial struct {
	slurm.Job
	t   *testing.T
	dir string

	mu   sync.Mutex
	said strings.Builder
}

// newTrial makes a job in a folder of that name. Its stages are a, b, c and so on.
func newTrial(t *testing.T, folder string, indexes ...[]int) *trial {
	needCluster(t)
	self, err := os.Executable()
	must(t, err)
	tr := &trial{t: t, dir: filepath.Join(t.TempDir(), folder)}
	tr.Job = slurm.Job{
		Command:  []string{self, "stand-in", tr.dir},
		Logs:     filepath.Join(tr.dir, "logs"),
		Done:     func(task work.Task) bool { _, err := os.Stat(tr.file(task.String() + ".done")); return err == nil },
		Progress: func(stage string, done, of int) { tr.Say("%s %d/%d", stage, done, of) },
		Say: func(format string, args ...any) {
			tr.mu.Lock()
			defer tr.mu.Unlock()
			fmt.Fprintf(&tr.said, format+"\n", args...)
		},
	}
	must(t, os.MkdirAll(tr.Logs, 0o700))
	tr.Stages = make([][]work.Task, len(indexes))
	for stage := range indexes {
		for _, index := range indexes[stage] {
			tr.Stages[stage] = append(tr.Stages[stage], work.Task{Stage: string(rune('a' + stage)), Index: index})
		}
	}
	return tr
}

func (tr *trial) file(name string) string { return filepath.Join(tr.dir, name) }

func (tr *trial) transcript() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.said.String()
}

func (tr *trial) plan(task string, attempts ...string) {
	must(tr.t, os.WriteFile(tr.file(task+".plan"), []byte(strings.Join(attempts, "\n")), 0o600))
}

// start begins the run. The function that it returns waits for the end.
func (tr *trial) start(ctx context.Context) (wait func() error) {
	ended := make(chan error, 1)
	go func() { ended <- slurm.Run(ctx, tr.Job) }()
	return func() error {
		tr.t.Helper()
		await(tr.t, "the end of the run", func() bool { return len(ended) > 0 })
		wantNoJobs(tr.t, tr.transcript())
		return <-ended
	}
}

func (tr *trial) run() error { return tr.start(tr.t.Context())() }

// running waits for a task's first attempt.
func (tr *trial) running(task string) (job string) {
	await(tr.t, task, func() bool { return len(lines(tr.file(task+".attempts"))) > 0 })
	return lines(tr.file(task + ".attempts"))[0]
}

// wantAttempts checks how often each task has started, in the order of the stages.
func (tr *trial) wantAttempts(want string) {
	tr.t.Helper()
	var stages []string
	for _, tasks := range tr.Stages {
		counts := ""
		for _, task := range tasks {
			counts += fmt.Sprint(len(lines(tr.file(task.String() + ".attempts"))))
		}
		stages = append(stages, counts)
	}
	if got := strings.Join(stages, " "); got != want {
		tr.t.Errorf("attempts: got %s, want %s\n%s", got, want, tr.transcript())
	}
}
