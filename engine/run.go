package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/neardup/neardup/internal/audit"
	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
	"github.com/neardup/neardup/internal/wording"
)

// run is what the stages hand each other.
type run struct {
	Stats
	threshold  shingle.Threshold
	arranged   *arrangement
	decisions  []Decision
	listAll    bool // even the pairs within a family
	wide       bool // records get wide sketches too
	ofFamilies bool // look-alikes are a large part of the texts
	audited    bool

	sets           *record.Sets
	textKeys       []uint32
	wordingKeys    []uint32 // nil if no two texts can have one wording
	distinctInPool int
	hasher         *minhash.Hasher            // nil for the exact method
	batches        memory.Arena[minhash.Step] // of the shards
	shards         []minhash.Shard
	copies         record.Marks
	crowd          record.Marks // records left for the exact search
	join           *join.Join
	matches        group.Matches
	probe          *audit.Probe // nil unless audited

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
	settings, err := settle(texts, opts)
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
	source := &record.Source{
		Texts: arranged.view(), Pool: arranged.pool,
		Normalize: normalize.Options{Verbatim: s.Verbatim, Ignore: opts.Ignore},
		Shingle:   shingle.Spec(s.Shingle), LongestCut: s.LongestText,
		Rewriter: wording.NewRewriter(opts.Rules, normalize.New(normalize.Options{Verbatim: s.Verbatim})),
	}
	source.SetThreads(s.Threads)
	return &run{
		Stats:     Stats{Settings: s, Records: texts.Len(), Against: arranged.pool},
		threshold: shingle.Threshold(s.Threshold), arranged: arranged, decisions: opts.Decisions,
		audited: opts.Audit, progress: opts.Progress,
		sets: &record.Sets{Source: source},
	}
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
	distinct := int64(r.Records - r.Empty - r.Copies)
	r.Funnel.AllPairs = distinct*(distinct-1)/2 + distinct*int64(r.distinctInPool)
	return r.Stats
}
