package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/neardup/neardup/internal/text/synthetic"
)

// Processors differ in their kernels, and in whether they fuse a multiplication
// with an addition, which could tip the planner towards another banding.
func TestAnotherProcessorGivesTheSameBytes(t *testing.T) {
	emulated := strings.Fields(os.Getenv("NEARDUP_EMULATED"))
	if len(emulated) == 0 {
		t.Skip("NEARDUP_EMULATED must be an emulator and a build for it, as in make test-arm64")
	}
	dir := t.TempDir()
	for name, lines := range map[string][]string{
		"questions.txt": slices.Concat(synthetic.Questions(50_000, 1), synthetic.Endings.Lines(300)),
		"documents.txt": synthetic.Documents(2000, 1),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// A low recall makes the result depend on the plan and on every key.
	for _, args := range []string{
		"pairs questions.txt",
		"pairs questions.txt --recall 0.6 --threshold 0.5",
		"pairs documents.txt --recall 0.6",
		"dedup questions.txt --recall 0.6 --drop similar -o -",
	} {
		run := func(program ...string) []byte {
			cmd := exec.Command(program[0], slices.Concat(program[1:], strings.Fields(args), []string{"--quiet"})...)
			cmd.Dir, cmd.Stderr = dir, t.Output()
			output, err := cmd.Output()
			if err != nil {
				t.Fatalf("%s: %v", cmd, err)
			}
			return output
		}
		if want := run("neardup"); bytes.Count(want, []byte("\n")) < 100 || !bytes.Equal(run(emulated...), want) {
			t.Errorf("%s: the outputs differ, or are too short to tell", args)
		}
	}
}
