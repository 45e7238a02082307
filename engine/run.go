package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/neardup/neardup/internal/audit"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
)

// run is one call of the library.
type run struct {
	Stats
	arranged *arrangement
	sets     *record.Sets
	stages   *pipeline.Run
	audited  bool
	probe    *audit.Probe // nil unless audited
	partners [][]partner  // by worker

	stage      string
	stageStart time.Time
	progress   func(stage string, done float64)
	progressMu sync.Mutex
	done       float64
}

func newRun(texts Texts, opts Options) (*run, error) {
	if texts == nil {
		texts = Slice{}
	}
	total := texts.Len() + 2*len(opts.Decisions)
	if opts.Against != nil {
		total += opts.Against.Len()
	}
	if total > MaxTexts {
		return nil, fmt.Errorf("%d texts are more than the %d that one run takes", total, MaxTexts)
	}
	settings, err := opts.Settle(texts)
	if err != nil {
		return nil, err
	}
	return runWith(texts, settings, opts), nil
}

// runWith takes from opts only what Settings does not hold.
func runWith(texts Texts, s Settings, opts Options) *run {
	if opts.Rules == nil {
		opts.Rules = BuiltInRules()
	}
	arranged := arrange(texts, opts.Against, opts.Priority)
	reading := record.Reading(normalize.Options{Verbatim: s.Verbatim, Ignore: opts.Ignore}, shingle.Spec(s.Shingle), s.LongestText, opts.Rules)
	stages := pipeline.New(pipeline.Config{Threshold: shingle.Threshold(s.Threshold), Kernel: s.Kernel}, reading.Of(arranged.view(), arranged.pool, s.Threads))
	r := &run{
		Stats:    Stats{Settings: s, Records: texts.Len(), Against: arranged.pool},
		arranged: arranged, sets: stages.Sets, stages: stages, audited: opts.Audit, progress: opts.Progress,
	}
	stages.Decisions, stages.Begin, stages.Advance = opts.Decisions, r.begin, r.advance
	return r
}

func (r *run) policy() judge.Policy {
	return judge.Policy{Threshold: r.stages.Threshold, Conflicts: r.Settings.Conflicts}
}

func (r *run) plan(ctx context.Context) error {
	r.begin("plan", 0)
	s := &r.Settings
	if s.Method != Reference {
		recall := 0.0
		if s.Method == MinHash && s.Bands == 0 {
			recall = s.Recall
		}
		planned, err := r.stages.Plan(ctx, r.sets.Source, recall)
		if err != nil {
			return err
		}
		s.Bands, s.Rows = max(s.Bands, planned.Bands), max(s.Rows, planned.Rows)
	}
	if s.assumeBanding(); s.Method == MinHash {
		r.stages.Hasher = minhash.NewHasher(s.banding(), s.LongestText, s.Seed, s.Kernel)
	}
	return nil
}

// begin books the time so far to the current stage, and starts another.
func (r *run) begin(stage string, done float64) {
	now := time.Now()
	if r.stage != "" {
		i := slices.IndexFunc(r.Stages, func(s Stage) bool { return s.Name == r.stage })
		if i < 0 {
			i, r.Stages = len(r.Stages), append(r.Stages, Stage{Name: r.stage})
		}
		r.Stages[i].Time += now.Sub(r.stageStart)
	}
	r.stage, r.stageStart = stage, now
	r.advance(done)
}

func (r *run) advance(done float64) {
	if r.progress != nil {
		r.progressMu.Lock()
		defer r.progressMu.Unlock()
		r.done = max(r.done, done)
		r.progress(r.stage, r.done)
	}
}

func (r *run) finish() Stats {
	r.begin("done", 1)
	c := &r.stages.Counts
	r.Empty, r.TooLong, r.Copies = c.Empty, c.TooLong, c.Copies
	r.Funnel = Funnel{c.AllPairs(r.Records), c.Compared, c.Candidates, c.Confirmed}
	return r.Stats
}
