//go:build linux

package slurm_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/neardup/neardup/internal/text/synthetic"
)

var (
	program = filepath.Join(clusterDir, "neardup")
	build   = sync.OnceValues(exec.Command("go", "build", "-o", program, "../../../cmd/neardup").CombinedOutput)

	questions = sync.OnceValue(func() []string {
		return slices.Concat(synthetic.Questions(40_000, 1), synthetic.Endings.Lines(400), synthetic.Numbered.Lines(400))
	})
)

// site is a folder in which a user runs the real program.
type site struct {
	t         *testing.T
	dir, work string
	env       []string
}

// newSite makes a folder of that name, with questions in pool.txt.
func newSite(t *testing.T, folder string) *site {
	needCluster(t)
	if text, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	s := &site{t: t, dir: filepath.Join(t.TempDir(), folder), work: "work"}
	must(t, os.Mkdir(s.dir, 0o700))
	s.write("pool.txt", questions())
	return s
}

func (s *site) file(name string) string { return filepath.Join(s.dir, name) }

func (s *site) write(name string, lines []string) {
	must(s.t, os.WriteFile(s.file(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func (s *site) read(name string) string {
	text, err := os.ReadFile(s.file(name))
	must(s.t, err)
	return string(text)
}

// process is one run of the program.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

// start runs a command, on Slurm if the name for its outputs is "slurm".
func (s *site) start(name string, args ...string) *process {
	if args[0] != "pairs" && !slices.Contains(args, "-o") {
		args = slices.Concat(args, []string{"-o", name + ".txt"})
	}
	if name == "slurm" {
		args = slices.Concat(args, []string{"--cluster", "slurm", "--work-dir", s.work})
	}
	p := &process{Cmd: exec.CommandContext(s.t.Context(), program, args...), t: s.t}
	p.Dir, p.Stdout, p.Stderr = s.dir, &p.stdout, &p.stderr
	p.Env = slices.Concat(os.Environ(), []string{"LC_ALL=C"}, s.env) // the tests read English messages
	must(s.t, p.Start())
	return p
}

// exits waits for the end, and returns the messages.
func (p *process) exits(status int) string {
	p.t.Helper()
	_ = p.Wait()
	if p.ProcessState.ExitCode() != status {
		p.t.Fatalf("%s: %v, want status %d\n%s", p, p.ProcessState, status, &p.stderr)
	}
	wantNoJobs(p.t, p.stderr.String())
	return p.stderr.String()
}

// wantSameBytes waits for a run on Slurm, compares it with one in memory, and returns its messages.
func (s *site) wantSameBytes(onSlurm *process, args ...string) string {
	s.t.Helper()
	inMemory := s.start("memory", args...)
	inMemory.exits(0)
	said := onSlurm.exits(0)
	wantText(s.t, said, "Submitted to Slurm")

	got, want := onSlurm.stdout.String(), inMemory.stdout.String()
	if args[0] != "pairs" {
		if s.read("slurm.txt") != s.read("memory.txt") {
			s.t.Error("the outputs differ")
		}
		got, want = s.read("slurm.txt.report.csv"), s.read("memory.txt.report.csv")
	}
	if rows := strings.Count(want, "\n"); got != want || rows < 50 {
		s.t.Errorf("the %d rows differ from the %d in memory, or are too few to tell", strings.Count(got, "\n"), rows)
	}
	if _, err := os.Stat(s.file(s.work)); err == nil {
		s.t.Error("the work folder is left")
	}
	return said
}

// sabotage has a shell script run ahead of each attempt at a task, whose command is "$@".
func (s *site) sabotage(task, script string) {
	saboteur := s.file("saboteur")
	must(s.t, os.WriteFile(saboteur, fmt.Appendf(nil, "#!/bin/sh\ncase \"$*\" in *' %s')\n%s\nesac\nexec \"$@\"\n", task, script), 0o700))
	s.env = []string{"PATH=" + wrap(s.t, "sbatch",
		fmt.Sprintf(`for arg; do shift; [ "$arg" != '%s' ] || set -- "$@" '%s'; set -- "$@" "$arg"; done`, program, saboteur))}
}

// stall freezes one task's first attempt while it writes. The function that it
// returns waits for that.
func (s *site) stall() (stalled func() (job, node string)) {
	s.sabotage("shingle 1", `if [ ! -e stalled ]; then
	"$@" &
	while kill -0 $! && ! ls -l /proc/$!/fd | grep -q temporary-; do :; done
	kill -STOP $!
	echo "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID $SLURMD_NODENAME" >stalled
	sleep 3600
fi`)
	return func() (job, node string) {
		await(s.t, "the task to stall", func() bool { return len(lines(s.file("stalled"))) > 0 })
		job, node, _ = strings.Cut(lines(s.file("stalled"))[0], " ")
		return job, node
	}
}
