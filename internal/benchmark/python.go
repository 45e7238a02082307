//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
)

// The Python package's jobs are named after the library whose frame they take.
const framePrefix = "python."

const frameBaseline = "dedup zh-questions.parquet -o out.parquet"

var frameJobs = []job{
	{command: framePrefix + "pandas zh-questions.parquet", versus: frameBaseline, goal: goal{ratio: 2}},
	{command: framePrefix + "polars zh-questions.parquet", versus: frameBaseline, goal: goal{ratio: 2}},
}

// framePython is a Python that has those libraries, as .ci/python makes one. Without it their jobs are skipped.
func framePython() string { return os.Getenv("NEARDUP_PYTHON") }

func (j job) isFrame() bool { return strings.HasPrefix(j.program(), framePrefix) }

// frameCommandLine runs the checkout's package, with the binary that is being timed.
func (w *workspace) frameCommandLine(j job) []string {
	benchmark := filepath.Dir(w.peers)
	return []string{
		"env", "NEARDUP_BINARY=" + w.binary, "PYTHONPATH=" + filepath.Join(benchmark, "..", "..", "python"),
		framePython(), "-B", filepath.Join(benchmark, "time_frame.py"),
		strings.TrimPrefix(j.program(), framePrefix), j.input(), elapsedFile,
	}
}
