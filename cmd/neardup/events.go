package main

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
)

const (
	barDelay    = time.Second // shorter work needs no bar
	logInterval = 5 * time.Second
)

// events implements job.Events: with a bar on a terminal, and with dated lines in a log.
type events struct {
	*app
	workDir string // as the user gave it, or ""
	logged  bool   // standard error is no terminal

	now     atomic.Pointer[progress]
	stop    context.CancelFunc
	showing sync.WaitGroup
}

type progress struct {
	stage string
	done  float64
}

// prepare completes a spec from the command line, and returns what its job reports to.
func (a *app) prepare(spec *job.Spec, inputs []string) *events {
	spec.Inputs, spec.Config, spec.Version = inputs, a.config, version()
	return &events{app: a, workDir: spec.WorkDir, logged: !hasParent && !term.IsTerminal(int(os.Stderr.Fd()))}
}

func (e *events) Searching(inputs []string) {
	var working context.Context
	working, e.stop = context.WithCancel(context.Background())
	e.Progress("read", 0)
	// A bar would overwrite what the user is typing.
	typing := slices.Contains(inputs, "-") && term.IsTerminal(int(os.Stdin.Fd()))
	switch {
	case hasParent:
		e.showing.Go(func() { e.tellParent(working) })
	case quiet.Load():
	case e.logged:
		logf("reading %s", describeFiles(inputs))
		e.showing.Go(func() { e.log(working) })
	case !typing:
		e.showing.Go(func() { e.drawBar(working) })
	}
}

func (e *events) Searched() {
	e.stop()
	e.showing.Wait()
}

func (e *events) Loaded(records int) {
	if e.logged {
		logf("comparing %s", counted(records, "record"))
	}
}

func (e *events) Progress(stage string, done float64) { e.now.Store(&progress{stage, done}) }

func (e *events) OnDisk(folder job.Folder) {
	if e.workDir == "" && folder.IsUsual {
		return
	}
	if e.workDir == "" {
		say("The run does not fit in %s of memory, so it works in the temporary folder %s.",
			phrase.Size(folder.Limit), folder.Path)
		return
	}
	e.farewell.Store(new("neardup: interrupted; repeat the command to resume from the work in " + e.workDir))
	switch {
	case folder.Stale:
		say("Starting afresh: the work in %s was for other inputs, settings or another version.", e.workDir)
	case folder.Finished > 0:
		say("Resuming: %s in %s finished.", counted(folder.Finished, "task"), e.workDir)
	}
}

func (e *events) OnSlurm(stage string, tasks int) {
	logf("stage %s: %s on Slurm", stage, counted(tasks, "task"))
}

func (e *events) Notice(format string, args ...any) { say(format, args...) }

func (e *events) Warning(err error) { complain("neardup: " + err.Error()) }

func logf(format string, args ...any) {
	say("%s", time.Now().Format(time.RFC3339)+" "+words(format, args...))
}

// sleep reports whether the work still goes on after d.
func sleep(working context.Context, d time.Duration) bool {
	select {
	case <-working.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (e *events) log(working context.Context) {
	for sleep(working, logInterval) {
		now := e.now.Load()
		logf("%.0f%% done, in the stage %q", 100*now.done, now.stage)
	}
}

func (e *events) drawBar(working context.Context) {
	if !sleep(working, barDelay) {
		return
	}
	const steps = 1000
	bars := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(50))
	stageName := func(decor.Statistics) string { return e.now.Load().stage }
	stage := decor.Any(stageName, decor.WC{W: 11, C: decor.DindentRight})
	bar := bars.AddBar(steps+1, mpb.PrependDecorators(stage), mpb.AppendDecorators(decor.Percentage()))
	for going := true; going; going = sleep(working, 100*time.Millisecond) {
		bar.SetCurrent(int64(e.now.Load().done * steps))
	}
	bar.Abort(true)
	bars.Wait()
}
