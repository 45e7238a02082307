package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/minhash"
	"github.com/neardup/neardup/internal/text/record"
)

// Forecast is what a run would do, as far as a sample can tell.
type Forecast struct {
	Settings Settings
	// Sampled is the share of the texts that the histogram was made from. If that
	// is 1, its counts are real.
	Sampled float64
	// Histogram counts the pairs by similarity, in tenths, the highest first.
	// It goes below the threshold, to show what a lower one would match.
	Histogram []Step
	// Copies is how many texts equal an earlier one. The histogram leaves them out.
	Copies int
	// Time and Memory are rough: within a factor of two is usual. Memory is in
	// bytes, and includes the texts.
	Time   time.Duration
	Memory int64
}

// Step is the pairs whose similarity is at least From, and below the step above.
type Step struct {
	From    float64
	Pairs   int64
	Example Pair // of middling similarity, unless Pairs is 0
}

// The sample grows up to these sizes. It stops sooner where pairs are plenty.
const (
	firstForecastSample = 2000
	mostForecastSample  = 128_000
	enoughForecastWork  = 100_000 // candidates
)

// Plan returns the settings that a run on these texts would use, and what to
// expect of it. Without texts it returns only the settings of a typical run.
// It takes no account of Options.Against.
func Plan(ctx context.Context, texts Texts, opts Options) (*Forecast, error) {
	opts.Against, opts.Priority = nil, nil
	r, err := newRun(texts, pipeline.Spec(opts))
	if err != nil {
		return nil, err
	}
	if r.stats.Records == 0 {
		r.AssumeBanding()
		return &Forecast{Settings: r.Settings}, nil
	}
	if err := r.plan(ctx); err != nil {
		return nil, err
	}
	f := &Forecast{Settings: r.Settings}
	all, err := survey(ctx, texts, r.Settings.Threads)
	if err != nil {
		return nil, err
	}

	if err := f.timeSample(ctx, r, all.sample(mostForecastSample)); err != nil {
		return nil, err
	}
	for size := firstForecastSample; ; size *= 2 {
		s := all.sample(size)
		candidates, err := f.countSample(ctx, r, s)
		if err != nil || s.share == 1 || size >= mostForecastSample || candidates > enoughForecastWork {
			return f, err
		}
	}
}

// timeSample scales a real run up: its work on records by the sample's share of
// them, and its work on pairs by the square of that.
func (f *Forecast) timeSample(ctx context.Context, whole *run, s *sample) error {
	const (
		comparisonTime = 0.5 // nanoseconds on one core
		copyTime       = 200
		copyByteTime   = 4
		candidateTime  = 200
		bytesAtStart   = 25 << 20
		bytesPerRecord = 110
		bytesPerCopy   = 200
		bytesPerPair   = 60
	)
	start := time.Now()
	r, err := s.run(ctx, whole, whole.Settings, false)
	if err != nil {
		return err
	}
	scale, compared, candidates := 1/s.share, float64(r.Compared), float64(r.Candidates)
	onPairs := (compared*comparisonTime + candidates*candidateTime) / float64(f.Settings.Threads)
	records := float64(s.of.Len())
	f.Copies = int(max(records-scale*float64(s.Len()-r.Copies), 0))
	onCopies := float64(f.Copies) * (copyTime + copyByteTime*float64(s.of.bytes)/records) / float64(f.Settings.Threads)
	f.Time = time.Duration(scale*(float64(time.Since(start))+(scale-1)*onPairs) + onCopies)

	var batched, shingles float64
	for _, sketch := range r.Sets.Sketches {
		shingles += float64(sketch.Size)
		if sketch.Size <= minhash.LongestBatched {
			batched += float64(sketch.Size)
		}
	}
	verified := min(scale*candidates/float64(max(s.Len(), 1)), 1) // the share of sets that is loaded
	if f.Settings.Method == Exact {
		verified = 1.5 // all of them, and their prefixes
	}
	f.Memory = bytesAtStart + s.of.bytes + int64(records*bytesPerRecord+float64(f.Copies)*bytesPerCopy+
		scale*(4*batched+8*shingles*verified+scale*candidates*bytesPerPair))
	return nil
}

// countSample fills the histogram, and returns how many pairs it had to verify.
func (f *Forecast) countSample(ctx context.Context, whole *run, s *sample) (candidates int64, err error) {
	lowest := min(max(int(whole.Settings.Threshold*10)-1, 1), 4)
	loose := whole.Settings
	loose.Method, loose.Threshold, loose.Recall, loose.Bands, loose.Rows = MinHash, float64(lowest)/10, 0.99, 0, 0
	r, err := s.run(ctx, whole, loose, true)
	if err != nil {
		return 0, err
	}
	edges := slices.Concat(r.Matches.Edges...)
	slices.SortStableFunc(edges, func(a, b record.Edge) int { return cmp.Compare(b.Similarity, a.Similarity) })
	f.Sampled, f.Histogram = s.share, nil
	for tenth := 9; tenth >= lowest; tenth-- {
		step, n := Step{From: float64(tenth) / 10}, 0
		for n < len(edges) && edges[n].Similarity >= step.From {
			n++
		}
		if n > 0 {
			e := edges[n/2]
			step.Pairs = int64(float64(n) / s.share / s.share)
			step.Example = Pair{A: s.indexes[e.A], B: s.indexes[e.B], Similarity: e.Similarity}
		}
		f.Histogram, edges = append(f.Histogram, step), edges[n:]
	}
	return r.Candidates, nil
}
