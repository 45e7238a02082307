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

	"github.com/neardup/neardup/engine"
)

const (
	barDelay    = time.Second // shorter work needs no bar
	logInterval = 5 * time.Second
)

type progress struct{ now atomic.Pointer[progressState] }

type progressState struct {
	stage string
	done  float64
}

func (p *progress) set(stage string, done float64) { p.now.Store(&progressState{stage, done}) }

// withProgress reads the job's records and runs the engine on them, with a bar
// on a terminal and dated lines in a log.
func withProgress[R any](ctx context.Context, j *job, run func(context.Context, engine.Texts, engine.Options) (*R, error)) (*R, error) {
	var p progress
	p.set("read", 0)
	show, logged := p.drawBar, !term.IsTerminal(int(os.Stderr.Fd()))
	if logged {
		show = p.log
		logf("reading %s", describeFiles(j.inputs))
	}
	// A bar would overwrite what the user is typing.
	if typing := slices.Contains(j.inputs.Paths(), "-") && term.IsTerminal(int(os.Stdin.Fd())); !quiet.Load() && (logged || !typing) {
		working, stop := context.WithCancel(ctx)
		var showing sync.WaitGroup
		showing.Go(func() { show(working) })
		defer showing.Wait()
		defer stop()
	}

	if err := j.read(ctx); err != nil {
		return nil, err
	}
	if logged {
		logf("comparing %s", count(j.records.Len(), "record"))
	}
	options := j.options
	options.Progress = p.set
	return run(ctx, j.records, options)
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
