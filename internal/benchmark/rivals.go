//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/neardup/neardup/asm"
)

// A rival is another program that does one of neardup's jobs.
type rival struct {
	name string
	does *contest
	tool tool
	// driver is our script in the peers' folder, if the tool needs one.
	driver    string
	arguments func(peerTask) []string
	// note says what a reader must know of its settings.
	note func(peerTask) string
}

const minhashLSH = "minhash-lsh"

var rivals = []rival{
	{minhashLSH, listing, tool{}, "", peerTask.listingArguments, peerTask.banding},
	{"datasketch", listing, rivalsPython, "datasketch_pairs.py", peerTask.listingArguments, peerTask.banding},

	{"rensa", deduplicating, rivalsPython, "rensa_dedup.py", peerTask.driverArguments, nil},
	{"rensa-rho", deduplicating, rivalsPython, "rensa_rho_dedup.py", peerTask.driverArguments, nil},
	{"FastSketchLSH", deduplicating, rivalsPython, "fastsketch_dedup.py", peerTask.driverArguments, nil},
	{"datatrove", deduplicating, rivalsPython, "datatrove_dedup.py", peerTask.driverArguments,
		onChinese("words by jieba")},
	{"text-dedup", deduplicating, rivalsPython, "textdedup_dedup.py", peerTask.driverArguments,
		onChinese("unfit for Chinese: takes a clause for one word")},
	{"duplodocus", deduplicating, tool{"DUPLODOCUS", "duplodocus"}, "", duplodocusArguments, nil},

	{"datasketch-index", indexing, rivalsPython, "peer_index.py", indexArguments("datasketch"), nil},
	{"rensa-index", indexing, rivalsPython, "peer_index.py", indexArguments("rensa"), nil},

	{"decon", decontaminating, tool{"DECON", "decon"}, "", deconArguments,
		func(peerTask) string { return "writes gzip" }},
	{"datatrove-decon", decontaminating, rivalsPython, "datatrove_decon.py", peerTask.testSetArguments,
		onChinese("words by jieba")},
}

// duplodocusArguments take the banding of its examples for 0.8, and its default one for 0.7.
// The tokenizer that it recommends cuts Chinese characters into bytes; uniseg keeps them whole.
func duplodocusArguments(t peerTask) []string {
	bands, rows := "26", "11"
	if t.threshold < 0.8 {
		bands, rows = "14", "8"
	}
	tokenizer := "cl100k"
	if t.isChinese() {
		tokenizer = "uniseg"
	}
	return []string{
		"minhash-memory", "--input-dir", t.input, "--storage-dir", "out.work", "--output-dir", keptFolder,
		"--num-buckets", bands, "--bucket-size", rows, "--ngram-size", fmt.Sprint(t.length), "--tokenizer", tokenizer,
		"--remove-duplicates", "true",
	}
}

// deconArguments sample as sparsely as its example configuration. By default it would
// ignore most Chinese items, for having too few spaces.
func deconArguments(t peerTask) []string {
	return []string{
		"detect", "--training-dir", t.input, "--evals-dir", testSet,
		"--report-output-dir", "out.report", "--purify", "--cleaned-output-dir", keptFolder,
		"--sample-every-m-tokens", "10", "--eval-min-unique-word-count", "0",
	}
}

func onChinese(note string) func(peerTask) string {
	return func(t peerTask) string {
		if t.isChinese() {
			return note
		}
		return ""
	}
}

// rival is nil for a job of our own.
func (j job) rival() *rival {
	for i := range rivals {
		if rivals[i].name == j.program() {
			return &rivals[i]
		}
	}
	return nil
}

func (r *rival) commandLine(w *workspace, input string) []string {
	program := []string{cmp.Or(w.tools[r.tool], w.path(r.name))}
	if r.driver != "" {
		program = append(program, "-B", filepath.Join(w.peers, r.driver))
	}
	return append(program, r.arguments(peerTaskFor(input))...)
}

// A tool is a program that the user installs. The zero tool stands for one that the benchmark builds.
type tool struct {
	variable string // of the environment or of make, which names it
	onPath   string // its name, if it may be found without the variable
}

var rivalsPython = tool{variable: "RIVALS_PYTHON"}

// findTools returns the paths of the tools that are at hand.
func findTools() (map[tool]string, error) {
	paths := map[tool]string{}
	for _, r := range rivals {
		named := os.Getenv(r.tool.variable)
		path, err := exec.LookPath(cmp.Or(named, r.tool.onPath))
		if err == nil {
			paths[r.tool], err = filepath.Abs(path)
		}
		if err != nil && named != "" {
			return nil, fmt.Errorf("%s: %w", r.tool.variable, err)
		}
	}
	return paths, nil
}

// lacks returns what must be done before the job can run, if anything.
func (w *workspace) lacks(j job) string {
	if j.isFrame() && framePython() == "" {
		return "set " + code("NEARDUP_PYTHON")
	}
	if r := j.rival(); r != nil && r.tool != (tool{}) && w.tools[r.tool] == "" {
		return "set " + code(r.tool.variable)
	}
	if strings.HasSuffix(j.command, onAVX2) && !asm.AVX2.Supported() {
		return "use a processor with AVX2"
	}
	return ""
}
