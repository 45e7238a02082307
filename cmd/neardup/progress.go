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

	"github.com/neardup/neardup/internal/work"
)

const (
	barDelay    = time.Second // shorter work needs no bar
	logInterval = 5 * time.Second
)

type progress struct {
	now    atomic.Pointer[progressState]
	logged bool // in dated lines, since standard error is no terminal
}

type progressState struct {
	stage string
	done  float64
}

func (p *progress) set(stage string, done float64) { p.now.Store(&progressState{stage, done}) }

// setTasks returns a function that sets the progress by a stage's tasks.
func (p *progress) setTasks(folder *work.Folder) func(stage string, done, of int) {
	return func(stage string, done, of int) {
		before := slices.IndexFunc(folder.Stages, func(s work.Stage) bool { return s.Name == stage })
		p.set(stage, (float64(before)+float64(done)/float64(max(of, 1)))/float64(len(folder.Stages)))
	}
}

// showProgress shows a bar on a terminal and dated lines in a log, until stop.
func (j *job) showProgress(ctx context.Context) (p *progress, stop func()) {
	p = &progress{logged: !term.IsTerminal(int(os.Stderr.Fd()))}
	p.set("read", 0)
	show := p.drawBar
	if p.logged {
		show = p.log
		logf("reading %s", describeFiles(j.inputs))
	}
	// A bar would overwrite what the user is typing.
	typing := slices.Contains(j.inputs.Paths(), "-") && term.IsTerminal(int(os.Stdin.Fd()))
	if quiet.Load() || !p.logged && typing {
		return p, func() {}
	}
	working, cancel := context.WithCancel(ctx)
	var showing sync.WaitGroup
	showing.Go(func() { show(working) })
	return p, func() {
		cancel()
		showing.Wait()
	}
}

func logf(format string, args ...any) { say(time.Now().Format(time.RFC3339)+" "+format, args...) }

// sleep reports whether the work still goes on after d.
func sleep(working context.Context, d time.Duration) bool {
	select {
	case <-working.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (p *progress) log(working context.Context) {
	for sleep(working, logInterval) {
		now := p.now.Load()
		logf("%.0f%% done, in the stage %q", 100*now.done, now.stage)
	}
}

func (p *progress) drawBar(working context.Context) {
	if !sleep(working, barDelay) {
		return
	}
	const steps = 1000
	bars := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(50))
	stage := decor.Any(func(decor.Statistics) string { return p.now.Load().stage }, decor.WC{W: 11, C: decor.DindentRight})
	bar := bars.AddBar(steps+1, mpb.PrependDecorators(stage), mpb.AppendDecorators(decor.Percentage()))
	for going := true; going; going = sleep(working, 100*time.Millisecond) {
		bar.SetCurrent(int64(p.now.Load().done * steps))
	}
	bar.Abort(true)
	bars.Wait()
}
