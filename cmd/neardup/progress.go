package main

import (
	"context"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/neardup/neardup/engine"
)

// quietTime is how long work may take before it deserves a progress bar.
const quietTime = time.Second

// withProgress reads the job's records and runs the engine on them.
func withProgress[R any](ctx context.Context, j *job, run func(context.Context, engine.Texts, engine.Options) (*R, error)) (*R, error) {
	options := j.options
	// A bar would overwrite what the user is typing.
	typing := slices.Contains(j.inputs.Paths(), "-") && term.IsTerminal(int(os.Stdin.Fd()))
	if term.IsTerminal(int(os.Stderr.Fd())) && !typing {
		var p progress
		p.set("read", 0)
		options.Progress = p.set
		defer p.show(ctx)()
	}
	if err := j.read(ctx); err != nil {
		return nil, err
	}
	return run(ctx, j.records, options)
}

type progress struct{ now atomic.Pointer[progressState] }

type progressState struct {
	stage string
	done  float64
}

func (p *progress) set(stage string, done float64) { p.now.Store(&progressState{stage, done}) }

// show draws a bar from quietTime on, until the returned function takes it away.
func (p *progress) show(ctx context.Context) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		select {
		case <-stopping:
			return
		case <-time.After(quietTime):
		}
		const steps = 1000
		bars := mpb.NewWithContext(ctx, mpb.WithOutput(os.Stderr), mpb.WithWidth(50))
		stage := decor.Any(func(decor.Statistics) string { return p.now.Load().stage }, decor.WC{W: 11, C: decor.DindentRight})
		bar := bars.AddBar(steps+1, mpb.PrependDecorators(stage), mpb.AppendDecorators(decor.Percentage()))
		for {
			bar.SetCurrent(int64(p.now.Load().done * steps))
			select {
			case <-stopping:
				bar.Abort(true)
				bars.Wait()
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
