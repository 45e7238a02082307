package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/neardup/neardup/internal/audit"
	"github.com/neardup/neardup/internal/group"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/minhash"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
)

// run is what the stages hand each other.
type run struct {
	Stats
	threshold shingle.Threshold
	listAll   bool // even the pairs within a family
	audited   bool

	sets     *record.Sets
	textKeys []uint32
	hasher   *minhash.Hasher // nil for the exact method
	shards   []minhash.Shard
	copies   record.Marks
	crowd    record.Marks // records left for the exact search
	join     *join.Join
	matches  group.Matches
	probe    *audit.Probe // nil unless audited

	stage      string
	stageStart time.Time
	progress   func(stage string, done float64)
	progressMu sync.Mutex
	done       float64
}

func newRun(texts Texts, opts Options) (*run, error) {
	settings, err := settle(texts, opts)
	if err != nil {
		return nil, err
	}
	r := runWith(texts, settings, normalize.Options{Verbatim: opts.Verbatim, Ignore: opts.Ignore})
	r.audited, r.progress = opts.Audit, opts.Progress
	return r, nil
}

func runWith(texts Texts, s Settings, normal normalize.Options) *run {
	source := &record.Source{Texts: texts, Normalize: normal, Shingle: shingle.Spec(s.Shingle), LongestCut: s.LongestText}
	source.SetThreads(s.Threads)
	return &run{
		Stats:     Stats{Settings: s, Records: texts.Len()},
		threshold: shingle.Threshold(s.Threshold),
		sets:      &record.Sets{Source: source},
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
	r.Funnel.AllPairs = distinct * (distinct - 1) / 2
	return r.Stats
}
