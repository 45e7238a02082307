//go:build linux

package slurm_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/text/synthetic"
)

var dedupPool = []string{"dedup", "pool.txt", "--drop", "similar"}

func TestSameBytesAsInMemory(t *testing.T) {
	t.Parallel()
	for corpus, texts := range map[string][]string{"questions": questions(), "documents": synthetic.Documents(2000, 1)} {
		for name, command := range map[string]string{
			"pairs":   "pairs pool.txt",
			"default": "dedup pool.txt",
			"tests":   "decontaminate new.txt --against old.txt",
			"nightly": "dedup new.txt --against old.txt --drop similar --decisions decisions.jsonl",
		} {
			t.Run(corpus+"/"+name, func(t *testing.T) {
				t.Parallel()
				s, half := newSite(t, "site"), len(texts)/2
				s.write("pool.txt", texts)
				s.write("old.txt", texts[:half])
				s.write("new.txt", texts[half:])
				s.write("decisions.jsonl", decisionsOn(s, texts))
				args := strings.Fields(command)
				s.wantSameBytes(s.start("slurm", args...), args...)
			})
		}
	}
}

func TestTasksWriteTheShardsThatTheyCan(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{
		"dedup": "dedup in --drop similar",
		"tests": "decontaminate in --against old.txt",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, "site")
			must(t, os.Mkdir(s.file("in"), 0o700))
			shards := []string{"a.txt", "b.txt", "c.txt", "d.txt"}
			for k, shard := range shards {
				s.write("in/"+shard, questions()[k*9001:][:9001])
			}
			s.write("old.txt", questions()[5000:30_000])
			// The task of the kept records notes what it has written, and then one of those files is lost.
			s.sabotage("write 1", `"$@"; find slurm -name '*.tmp' -size +0 >written; rm $(head -n 1 written); exit`)
			run := func(name string) *process {
				return s.start(name, append(strings.Fields(command), "-o", name+"/", "--dropped", name+"-dropped/")...)
			}
			run("memory").exits(0)
			run("slurm").exits(0)
			for _, shard := range shards {
				if s.read("slurm/"+shard) != s.read("memory/"+shard) || s.read("slurm-dropped/"+shard) != s.read("memory-dropped/"+shard) {
					t.Errorf("%s differs", shard)
				}
			}
			left, _ := os.ReadDir(s.file("slurm"))
			if written := lines(s.file("written")); len(written) == 0 || len(left) != len(shards) {
				t.Errorf("tasks wrote %q, and the folder has %v", written, left)
			}
		})
	}
}

// decisionsOn parts some texts that match, and joins some that do not.
func decisionsOn(s *site, texts []string) (decisions []string) {
	decide := func(decision string, a, b int) {
		decisions = append(decisions, fmt.Sprintf(`{"version":1,"decision":%q,"a":%q,"b":%q}`, decision, texts[a], texts[b]))
	}
	pairs := s.start("memory", "pairs", "pool.txt")
	pairs.exits(0)
	for row := range strings.Lines(pairs.stdout.String()) {
		var a, b int
		var similarity float64
		if _, err := fmt.Sscan(row, &a, &b, &similarity); err == nil && similarity < 1 && b > len(texts)/2 && len(decisions) < 20 {
			decide("different", a-1, b-1)
		}
	}
	for i := range 20 {
		decide("same", i, len(texts)/2+i)
	}
	return decisions
}

func TestAwkwardFileNames(t *testing.T) {
	t.Parallel()
	s := newSite(t, awkward)
	s.work = "-" + awkward + `\`
	s.write(awkward+`\.txt`, questions()[:5000])
	args := []string{"dedup", awkward + `\.txt`, "--against", "pool.txt"}
	s.wantSameBytes(s.start("slurm", args...), args...)
}

func TestRunSurvivesAKilledTask(t *testing.T) {
	t.Parallel()
	s := newSite(t, "site")
	stalled := s.stall()
	run := s.start("slurm", dedupPool...)
	job, _ := stalled()
	output(t, "scancel", "--signal=KILL", "--full", job)
	s.wantSameBytes(run, dedupPool...)
}

func TestRunSurvivesAKilledNode(t *testing.T) {
	s := newSite(t, "site")
	stalled := s.stall()
	run := s.start("slurm", dedupPool...)
	_, node := stalled()
	killNode(t, node)
	wantText(t, s.wantSameBytes(run, dedupPool...), "lost its node")
}

func TestRunSurvivesADamagedPiece(t *testing.T) {
	t.Parallel()
	s := newSite(t, "site")
	s.sabotage("join 0", `if mkdir damaged; then truncate --size=-1 work/neardup-work/shingle.1.piece; fi`)
	wantText(t, s.wantSameBytes(s.start("slurm", dedupPool...), dedupPool...), "stage shingle: 1 task ")
}

func TestStoppedRunResumes(t *testing.T) {
	t.Parallel()
	t.Run("interrupted", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, "site")
		stalled := s.stall()
		run := s.start("slurm", dedupPool...)
		stalled()
		must(t, run.Process.Signal(os.Interrupt))
		wantText(t, run.exits(130), "Submitted to Slurm")
		wantText(t, s.wantSameBytes(s.start("slurm", dedupPool...), dedupPool...), "Resuming")
	})
	t.Run("killed", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, "site")
		stalled := s.stall()
		run := s.start("slurm", dedupPool...)
		stalled()
		must(t, run.Process.Kill())
		_ = run.Wait() // it was killed
		wantText(t, s.wantSameBytes(s.start("slurm", dedupPool...), dedupPool...), "Resuming", "an earlier run")
	})
}

func TestFailingRunNamesTheLog(t *testing.T) {
	t.Parallel()
	s := newSite(t, "site")
	s.sabotage("shingle 1", "ulimit -f 8")
	said := s.start("slurm", dedupPool...).exits(1)
	wantText(t, said, "task shingle 1 failed 4 times", "file too large")
	wantText(t, strings.Join(lines(regexp.MustCompile(`/\S+\.log`).FindString(said)), "\n"), "file too large")

	s.env = nil
	wantText(t, s.wantSameBytes(s.start("slurm", dedupPool...), dedupPool...), "Resuming")
}
