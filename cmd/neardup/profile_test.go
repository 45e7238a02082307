package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/neardup/neardup/internal/shared"
)

// BenchmarkTypicalJobs runs the commands in this process. `make pgo` keeps its
// profile as default.pgo, which guides the build.
func BenchmarkTypicalJobs(b *testing.B) {
	shared.Require(b)
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	folder := b.TempDir()
	var jobs [][]string
	for _, name := range []string{"zh-questions.txt", "en-questions.txt", "zh-docs.jsonl", "en-docs.jsonl"} {
		input := filepath.Join(folder, name)
		data, err := shared.Read("corpora/" + name + ".gz")
		must(err)
		must(os.WriteFile(input, data, 0o666))
		jobs = append(jobs, []string{"pairs", input}, []string{"dedup", input, "-o", filepath.Join(folder, "clean-"+name)})
	}
	discarded, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	must(err)
	defer discarded.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = discarded

	for b.Loop() {
		for _, args := range jobs {
			root := new(app).root()
			root.SetArgs(append(args, "--quiet"))
			must(root.ExecuteContext(b.Context()))
		}
	}
}
