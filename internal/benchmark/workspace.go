//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/neardup/neardup/internal/base/memory"
)

// What jobs write is named out.*, and lasts until the next one starts.
const (
	stdoutFile  = "out.tsv"
	summaryFile = "out.summary"
	elapsedFile = "out.elapsed"
)

// A workspace runs programs in a scratch folder, which links to the kept inputs.
type workspace struct {
	options
	scratch string
	tools   map[tool]string
}

func newWorkspace(opts options) (_ *workspace, err error) {
	corpora := os.Getenv("NEARDUP_SHARED")
	if corpora == "" {
		return nil, errors.New("set NEARDUP_SHARED to the folder that holds corpora/")
	}
	tools, err := findTools()
	if err != nil {
		return nil, err
	}
	for _, path := range []*string{&opts.binary, &opts.peers, &opts.folder, &corpora} {
		*path, err = filepath.Abs(*path)
		if err != nil {
			return nil, err
		}
	}
	if err := errors.Join(os.Setenv("NEARDUP_SHARED", corpora), os.MkdirAll(opts.folder, 0o777)); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(opts.folder, "run-")
	return &workspace{opts, scratch, tools}, err
}

// prepare makes the inputs that no earlier run has, and builds the Go peer.
func (w *workspace) prepare(ctx context.Context, jobs []job) error {
	names := []string{unitInput}
	for _, j := range jobs {
		names = append(names, j.inputs()...)
	}
	for _, name := range distinct(names) {
		kept := filepath.Join(w.folder, name)
		if _, err := os.Stat(kept); err != nil {
			log.Println("making", kept)
			if _, err := execute(ctx, w.folder, nil, self, "make-input", name); err != nil {
				return err
			}
		}
		if err := os.Symlink(kept, w.path(name)); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(jobs, func(j job) bool { return j.program() == minhashLSH }) {
		return nil
	}
	_, err := execute(ctx, filepath.Join(w.peers, minhashLSH), nil, "go", "build", "-o", w.path(minhashLSH))
	return err
}

const self = "/proc/self/exe"

func (w *workspace) path(name string) string { return filepath.Join(w.scratch, name) }

// commandLine is the program that does a job, and its arguments.
func (w *workspace) commandLine(j job) []string {
	switch {
	case j.rival() != nil:
		return j.rival().commandLine(w, j.input())
	case j.isFrame():
		return w.frameCommandLine(j)
	case subcommands[j.program()] != nil:
		return append([]string{self, "-binary", w.binary}, j.words()...)
	}
	return append([]string{w.binary}, j.words()...)
}

// run clears the last job's outputs away, and runs a program.
func (w *workspace) run(ctx context.Context, commandLine ...string) (cost, error) {
	outputs, err := filepath.Glob(w.path("out.*"))
	for _, path := range outputs {
		err = errors.Join(err, os.RemoveAll(path))
	}
	if err != nil {
		return cost{}, err
	}
	stdout, err := os.Create(w.path(stdoutFile))
	if err != nil {
		return cost{}, err
	}
	defer stdout.Close()
	spent, err := execute(ctx, w.scratch, stdout, commandLine...)
	if inner, missing := os.ReadFile(w.path(elapsedFile)); err == nil && missing == nil {
		spent.elapsed, err = time.ParseDuration(string(inner))
	}
	if err == nil {
		spent.asked, err = readAsked(w)
	}
	return spent, err
}

// warm brings a job's inputs into the page cache.
func (w *workspace) warm(j job) error {
	for _, name := range j.inputs() {
		for _, path := range filesOf(w.path(name)) {
			if err := copyFile(io.Discard, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}

type cost struct {
	elapsed time.Duration
	peak    int64 // bytes
	// inherited means that the peak is this process's, and the child's at most that.
	inherited bool
	asked     *asked // nil but for an index
}

// execute runs a program to its end. A child's peak memory starts from its
// parent's, so this process streams what it reads and leaves large work to children.
func execute(ctx context.Context, folder string, stdout io.Writer, commandLine ...string) (cost, error) {
	var messages strings.Builder
	cmd := exec.CommandContext(ctx, commandLine[0], commandLine[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, stdout, &messages
	cmd.Env = append(cmd.Environ(), "LC_ALL=C")
	memory.ResetPeak()
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &messages)
	}
	elapsed := time.Since(start)
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	return cost{elapsed: elapsed, peak: peak, inherited: peak <= memory.Peak()}, nil
}
