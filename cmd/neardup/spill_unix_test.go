//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/text/synthetic"
)

type runSummary struct {
	Spilled bool  `json:"spilled"`
	Peak    int64 `json:"peak_memory_bytes"`
}

// outcomeOf runs a shell line that ends in a neardup command, and returns all that it wrote.
func outcomeOf(t *testing.T, line string) (written string, s runSummary) {
	t.Helper()
	written = succeed(t, "sh", "-c", line+" --summary summary.json")
	for _, path := range []string{"out", "out.report.csv"} {
		if text, err := os.ReadFile(path); err == nil {
			written += string(text)
			check(t, os.Remove(path))
		}
	}
	check(t, json.Unmarshal([]byte(strings.Join(readLines(t, "summary.json"), "")), &s))
	return written, s
}

// useBuiltProgram makes neardup the program as users build it. Elsewhere the test binary stands in for it,
// but a memory limit counts the code too, and the test binary has up to 10 MiB more.
func useBuiltProgram(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	succeed(t, "go", "build", "-buildvcs=false", "-o", folder, ".")
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestASpilledRunKeepsItsLimitAndItsBytes(t *testing.T) {
	useBuiltProgram(t)
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", ".")
	questions := slices.Concat(synthetic.Questions(250_000, 1), synthetic.NearMisses.Lines(20_000), synthetic.Numbered.Lines(5000))
	var documents, decisions []string
	for i := range 4000 { // each shares most of its lines with its neighbours
		documents = append(documents, fmt.Sprintf(`{"id":"d%d","text":%q}`, i, strings.Join(questions[i/4*60+i%4:][:60], "\n")))
	}
	for i := 0; i < 2000; i += 2 {
		decisions = append(decisions, fmt.Sprintf(`{"version":1,"decision":%q,"a":%q,"b":%q}`, []string{"same", "different"}[i/2%2], questions[i], questions[i+1]))
	}
	writeLines(t, "questions", questions)
	writeLines(t, "new", synthetic.Questions(5000, 1))
	writeLines(t, "documents", documents)
	writeLines(t, "decisions", decisions)

	for _, line := range []string{
		"neardup dedup questions -o out --drop similar --decisions decisions",
		"neardup dedup questions -o out --keep longest --annotate",
		"neardup dedup new --against questions -o out --audit",
		"neardup dedup documents --format jsonl --id id -o out --drop similar",
		"head -n 270000 questions | gzip -1 | neardup pairs - --method exact",
	} {
		want, inMemory := outcomeOf(t, line)
		got, spilled := outcomeOf(t, line+" --memory 72MiB")
		if got != want || inMemory.Spilled || !spilled.Spilled || spilled.Peak > 72<<20 {
			t.Errorf("%s: %d bytes in memory %+v, and %d under the limit %+v", line, len(want), inMemory, len(got), spilled)
		}
	}
	expectFiles(t, "decisions", "documents", "new", "out.report.csv.neardup", "questions", "summary.json")
}

// The input is small, so only the run itself shows that its pairs do not fit.
func TestARunThatOutgrowsMemoryStartsAgainOnDisk(t *testing.T) {
	useBuiltProgram(t)
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", ".")
	writeLines(t, "family", synthetic.Endings.Lines(2200))
	want, _ := outcomeOf(t, "neardup pairs family")
	if got, s := outcomeOf(t, "cat family | neardup pairs - --memory 120MiB"); got != want || !s.Spilled || s.Peak > 120<<20 {
		t.Errorf("got %d bytes for %d: %+v", len(got), len(want), s)
	}
}

func TestCountingGroupsKeepsTheLimit(t *testing.T) {
	useBuiltProgram(t)
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", ".")
	writeLines(t, "thrice", slices.Repeat(synthetic.Questions(270_000, 1), 3))
	if _, s := outcomeOf(t, "neardup dedup thrice -o out --groups groups.csv --memory 450MiB"); s.Peak > 450<<20 {
		t.Errorf("got %+v", s)
	}
}

func TestAKilledRunResumesFromEachStage(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "in", slices.Concat(synthetic.Questions(40_000, 2), synthetic.Endings.Lines(5000)))
	const line = "neardup dedup in -o out --keep last --drop similar"
	want, _ := outcomeOf(t, line)
	pieces := func(pattern string) []string {
		paths, _ := filepath.Glob(filepath.Join("work", work.FolderName, pattern+".piece"))
		return paths
	}
	for stage := range strings.Lines(succeed(t, "sh", "-c", line+" --work-dir work --cluster manual")) {
		// The run cannot end before the kill, since nobody reads its summary.
		succeed(t, "mkfifo", "unread")
		run := exec.CommandContext(t.Context(), "sh", "-c", "exec "+line+" --work-dir work --summary unread")
		check(t, run.Start())
		for deadline := time.Now().Add(time.Minute); len(pieces(strings.Fields(stage)[0]+".*")) == 0; time.Sleep(200 * time.Microsecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the run never got to %s", stage)
			}
		}
		check(t, run.Process.Kill())
		_ = run.Wait()
		check(t, os.Remove("unread"))
		expectMode(t, os.ModeDir|0o700, "work")
		expectMode(t, 0o600, pieces("*")...)

		finished := len(pieces("*.*")) - len(pieces("decisions.*"))
		got, _ := outcomeOf(t, "2>messages "+line+" --work-dir work")
		if messages := strings.Join(readLines(t, "messages"), "\n"); got != want || !strings.Contains(messages, fmt.Sprint("Resuming: ", finished, " task")) {
			t.Errorf("after %d tasks, up to %s: %d bytes for %d\n%s", finished, stage, len(got), len(want), messages)
		}
	}
	expectFiles(t, "in", "messages", "out.report.csv.neardup", "summary.json")
}

func TestAFullWorkDiskLosesOnlyTheUnfinishedTask(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLines(t, "in", synthetic.Questions(40_000, 3))
	const line = "neardup dedup in -o out --threshold 0.4"
	want, _ := outcomeOf(t, line)
	// The texts fit in a file of this size, and their keys do not.
	messages, err := exec.CommandContext(t.Context(), "bash", "-c", "trap '' XFSZ; ulimit -f 2600; "+line+" --work-dir work").CombinedOutput()
	if err == nil || !strings.Contains(string(messages), "cannot write to the work folder work: file too large; make room there") {
		t.Fatalf("%v: %s", err, messages)
	}
	got, _ := outcomeOf(t, "2>messages "+line+" --work-dir work")
	if got != want || !strings.Contains(strings.Join(readLines(t, "messages"), ""), "Resuming: 2 tasks") {
		t.Errorf("got %d bytes for %d, and %q", len(got), len(want), readLines(t, "messages"))
	}
}
