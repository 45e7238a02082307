package minhash

import (
	"context"
	"math"
	"slices"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/collapse"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/radix"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/shingle"
)

// What the steps of a band cost, in nanoseconds on a recent server core. Only
// the proportions matter. They are constants, not measured at run time, so
// that the same input gets the same plan on every machine.
const (
	entryCost       = 10   // a record's key, partitioned and sorted
	hashCost        = 0.02 // one shingle in one row
	comparisonCost  = 0.6  // two sketches
	nearMissCost    = 40   // a candidate that fails, plus one for each shingle
	crowdMemberCost = 3000 // a member of a bucket that is searched exactly instead
)

const (
	trialRows  = 64 // signature length of the sample
	trialBands = 12 // bands tried for each number of rows
	// longestSampled keeps one huge document from doubling the run.
	longestSampled = 1 << 16
)

// Plan is a banding, and the work that is expected of it.
type Plan struct {
	Banding
	Comparisons float64 // of sketches
	Cost        float64 // in the units of entryCost
}

// Planner predicts the cost of bandings from a sample of the records. More
// rows need more bands for the same recall, but make smaller buckets.
type Planner struct {
	threshold   shingle.Threshold
	threads     int
	sample      []sampled
	scale       float64 // records for each one sampled
	meanSize    float64
	outsidePool float64 // the share of all pairs that are not within the pool
}

type sampled struct {
	key       uint32
	set       []uint64
	sketch    shingle.Sketch
	signature []uint32
}

// NewPlanner draws the sample, the same one on every run.
func NewPlanner(ctx context.Context, source *record.Source, t shingle.Threshold, kernel asm.Kernel) (*Planner, error) {
	records := record.Sample(source.Len(), min(max(source.Len()/64, 128), 8192), 0)
	hasher := NewHasher(Banding{trialRows, 1}, 0, kernel)
	sample := make([]sampled, len(records))
	err := parallel.Ranges(ctx, source.Threads(), len(records), 64, func(worker, from, to int) error {
		for i := from; i < to; i++ {
			if len(source.Text(int(records[i]))) > longestSampled {
				continue
			}
			// A bad text is left for the full pass, which names the first of them.
			if text, set, _ := source.Reader(worker).Shingles(int(records[i])); len(set) > 0 {
				sample[i] = sampled{collapse.Key(text), slices.Clone(set), shingle.SketchOf(set), hasher.Signature(set)}
			}
		}
		return nil
	})
	p := &Planner{threshold: t, threads: source.Threads(), sample: sample[:0], scale: float64(source.Len()) / float64(max(len(records), 1))}
	poolShare := float64(source.Pool) / float64(max(source.Len(), 1))
	p.outsidePool = 1 - float64(poolShare*poolShare)
	seen := make(map[uint32]bool, len(sample))
	for _, s := range sample {
		if s.set != nil && !seen[s.key] {
			seen[s.key] = true
			p.sample = append(p.sample, s)
			p.meanSize += (float64(len(s.set)) - p.meanSize) / float64(len(p.sample))
		}
	}
	return p, err
}

// Cheapest returns the best banding that reaches the recall. With one row, it
// must be within MaxBands.
func (p *Planner) Cheapest(ctx context.Context, recall float64) (Plan, error) {
	best := Plan{Cost: math.Inf(1)}
	for rows := 1; rows <= 16; rows++ {
		b, ok := Reaching(rows, float64(p.threshold), recall)
		if !ok || p.keyCost(b) >= best.Cost {
			break
		}
		plan, err := p.Estimate(ctx, b)
		if err != nil {
			return plan, err
		}
		if plan.Cost < best.Cost {
			best = plan
		}
	}
	return best, nil
}

func (p *Planner) keyCost(b Banding) float64 {
	records := float64(len(p.sample)) * p.scale
	return float64(b.Bands) * records * (entryCost + float64(hashCost*p.meanSize*float64(b.Rows)))
}

// Estimate predicts the work of one banding.
func (p *Planner) Estimate(ctx context.Context, b Banding) (Plan, error) {
	trials := make([]Plan, min(trialRows/b.Rows, trialBands))
	err := parallel.Each(ctx, p.threads, len(trials), func(_, band int) error {
		trials[band] = p.tryBand(band*b.Rows, b.Rows)
		return nil
	})
	plan, weight := Plan{Banding: b, Cost: p.keyCost(b)}, float64(b.Bands)/float64(len(trials))
	for _, trial := range trials {
		// The conversions forbid fused multiply-adds, which round differently.
		plan.Comparisons += float64(weight * trial.Comparisons)
		plan.Cost += float64(weight * trial.Cost)
	}
	return plan, err
}

// tryBand buckets the sample by one band, and scales its work up.
func (p *Planner) tryBand(firstRow, rows int) (work Plan) {
	entries := make([]uint64, len(p.sample))
	for i := range p.sample {
		entries[i] = uint64(bandKey(p.sample[i].signature[firstRow:][:rows]))<<32 | uint64(i)
	}
	entries, _ = radix.Sort(entries, make([]uint64, len(entries)), 32, 64)

	var set shingle.Set
	for len(entries) > 0 {
		members, nearMisses := 1, 0
		for ; members < len(entries) && entries[members]>>32 == entries[0]>>32; members++ {
			if p.isNearMiss(&set, &p.sample[uint32(entries[members-1])], &p.sample[uint32(entries[members])]) {
				nearMisses++
			}
		}
		if members > 1 {
			pairs := float64(float64(members*(members-1)/2) * p.scale * p.scale * p.outsidePool)
			perPair := comparisonCost + (nearMissCost+p.meanSize)*float64(nearMisses)/float64(members-1)
			work.Comparisons += pairs
			work.Cost += min(pairs*perPair, float64(members)*p.scale*crowdMemberCost)
		}
		entries = entries[members:]
	}
	return work
}

// isNearMiss reports whether only the exact comparison can tell a from b.
func (p *Planner) isNearMiss(set *shingle.Set, a, b *sampled) bool {
	if a.sketch.MostShared(&b.sketch) < p.threshold.LeastOverlap(len(a.set), len(b.set)) {
		return false
	}
	set.Load(a.set)
	_, match := set.Match(b.set, p.threshold)
	return !match
}
