package engine

import (
	"context"
	"fmt"
	"sync"

	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/audit"
)

// run is one call of the library.
type run struct {
	*pipeline.Run
	spec     pipeline.Spec
	arranged *arrangement
	stats    Stats
	probe    *audit.Probe // nil unless audited
	partners [][]partner  // by worker

	stopwatch  pipeline.Stopwatch
	progressMu sync.Mutex
	done       float64
}

func newRun(texts Texts, spec pipeline.Spec) (*run, error) {
	if texts == nil {
		texts = Slice{}
	}
	total := texts.Len() + 2*len(spec.Decisions)
	if spec.Against != nil {
		total += spec.Against.Len()
	}
	if total > MaxTexts {
		return nil, fmt.Errorf("%d texts are more than the %d that one run takes", total, MaxTexts)
	}
	settings, err := spec.Settle(texts)
	if err != nil {
		return nil, err
	}
	return runWith(texts, settings, spec), nil
}

// runWith takes from spec only what the settings do not hold.
func runWith(texts Texts, settings Settings, spec pipeline.Spec) *run {
	arranged := arrange(texts, spec.Against, spec.Priority)
	source := spec.Reading(settings).Of(arranged.view(), arranged.pool, settings.Threads)
	r := &run{
		Run:      pipeline.New(pipeline.Plan{Settings: settings}, source),
		spec:     spec,
		arranged: arranged,
		stats:    Stats{Records: texts.Len(), Against: arranged.pool},
	}
	r.Decisions, r.Begin, r.Advance = spec.Decisions, r.begin, r.advance
	return r
}

func (r *run) plan(ctx context.Context) error {
	r.begin("plan", 0)
	if err := r.Fit(ctx, r.Sets.Source); err != nil {
		return err
	}
	r.Hasher = r.NewHasher()
	return nil
}

// sift leaves out most of a pool that is far larger than the other texts.
func (r *run) sift(ctx context.Context) error {
	a, source := r.arranged, r.Sets.Source
	if !r.SiftsPool(a.pool, a.texts.Len(), r.spec.Audit) {
		return nil
	}
	r.begin("sift", 0.01)
	sieve, err := r.NewSieve(ctx, source.Of(a.texts, 0, source.Threads()), r.Decisions)
	if err != nil {
		return err
	}
	passed, err := sieve.Sift(ctx, source.Of(a.against, 0, source.Threads()))
	if err != nil {
		return err
	}
	a.keepOfPool(passed)
	r.Sets.Source = source.Of(a.view(), a.pool, source.Threads())
	return nil
}

func (r *run) begin(stage string, done float64) {
	r.stopwatch.Begin(stage)
	r.advance(done)
}

func (r *run) advance(done float64) {
	if r.spec.Progress == nil {
		return
	}
	r.progressMu.Lock()
	defer r.progressMu.Unlock()
	r.done = max(r.done, done)
	r.spec.Progress(r.stopwatch.Current, r.done)
}

func (r *run) finish() Stats {
	r.begin("done", 1)
	r.stats.Settings, r.stats.Stages = r.Settings, r.stopwatch.Stages
	r.DistinctInPool += r.arranged.leftOut
	r.Fill(&r.stats)
	return r.stats
}
