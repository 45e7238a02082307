package minhash

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/collapse"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// What the steps of a band cost, in nanoseconds on a recent server core. Only
// the proportions matter. They are constants, not measured at run time, so
// that the same input gets the same plan on every machine.
const (
	entryCost           = 9     // a record's key, partitioned and grouped
	hashCost            = 0.025 // one shingle and one multiplier
	longHashCost        = 0.1   // as on a slow kernel, since hashing can be most of the run
	comparisonCost      = 0.27  // two sketches
	memberCost          = 8     // fetching the sketch of a record that is in a bucket
	hitCost             = 15    // a pair that they let through
	candidateCost       = 10    // noting one
	nearMissCost        = 40    // a candidate that fails, plus nearMissShingleCost
	nearMissShingleCost = 3     // cutting a shingle again, and looking it up
	crowdMemberCost     = 3000  // the prefix of a record that is searched exactly instead
)

// widestNarrow is how many shingles typical matches may differ in before a
// narrow sketch lets too many other pairs through.
const widestNarrow = 16

const (
	mostPlannedRows = 16
	trialRows       = 64 // signature length of the sample
	trialBands      = 12 // bands tried for each number of rows
	// longestSampled keeps one huge document from doubling the run.
	longestSampled = 1 << 15
)

// Planner predicts the cost of bandings from a sample of the records. More
// rows need more bands for the same recall, but make smaller buckets.
type Planner struct {
	// Wide says whether wide sketches are worth their memory.
	Wide bool
	// Long says whether the typical set is too large for a batch.
	Long bool

	threshold   shingle.Threshold
	threads     int
	longest     int     // as for NewHasher
	benches     []bench // by worker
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

// beginnings are the sampled texts, each cut to longestSampled.
type beginnings []string

func (b beginnings) Len() int          { return len(b) }
func (b beginnings) Text(i int) string { return b[i] }

// drawSample takes fewer texts where they are long, so that it needs little memory.
func drawSample(source *record.Source) (sample beginnings) {
	const least, most, mostBytes = 128, 8192, 1 << 20
	bytes := 1
	for _, i := range record.Sample(source.Len(), least, 0) {
		bytes += min(len(source.Text(i)), longestSampled)
	}
	for _, i := range record.Sample(source.Len(), max(min(source.Len()/64, most, mostBytes*least/bytes), least), 0) {
		text := source.Text(i)
		if len(text) > longestSampled {
			text = strings.Clone(strings.ToValidUTF8(text[:longestSampled], ""))
		}
		sample = append(sample, text)
	}
	return sample
}

// NewPlanner draws the sample, the same one on every run.
func NewPlanner(ctx context.Context, source *record.Source, t shingle.Threshold, kernel asm.Kernel) (*Planner, error) {
	records := drawSample(source)
	drawn := source.Of(records, 0, source.Threads())
	hasher := NewHasher(Banding{trialRows, 1}, 0, 0, kernel)
	sample, signatures := make([]sampled, len(records)), memory.Make[uint32](len(records)*trialRows)
	err := parallel.Ranges(ctx, source.Threads(), len(records), 64, func(worker, from, to int) error {
		for i := from; i < to; i++ {
			// A bad text is left for the full pass, which names the first of them.
			if text, set, _ := drawn.Reader(worker).Shingles(i); len(set) > 0 {
				sample[i] = sampled{
					collapse.Key(text), slices.Clone(set), shingle.SketchOf(set), signatures[i*trialRows:][:trialRows],
				}
				hasher.sign(sample[i].signature, narrow(make([]uint32, 0, LongestBatched), set))
			}
		}
		return nil
	})
	p := &Planner{
		threshold: t,
		threads:   source.Threads(),
		longest:   source.LongestCut,
		sample:    sample[:0],
		scale:     float64(source.Len()) / float64(max(len(records), 1)),
	}
	p.benches = make([]bench, p.threads)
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
	p.Long = p.meanSize > LongestBatched
	p.Wide = 2*p.meanSize*t.DifferingShare() > widestNarrow
	return p, err
}

// Plan is a banding, and what is expected of it.
type Plan struct {
	Banding         // zero if all records are to be searched exactly
	Crowd   float64 // the share of the records that it leaves to the exact search
	// ChanceHits says that few bands have a crowded bucket. Such a one is no family: its
	// band just happens to rank the commonest shingles first.
	ChanceHits bool
	cost       float64
}

// Cheapest returns the best banding that reaches the recall. With one row, it
// must be within MaxBands.
func (p *Planner) Cheapest(ctx context.Context, recall float64) (Plan, error) {
	const (
		smallCrowd = 0.03 // its comparisons go by its square, so they do not matter
		largeCrowd = 0.9  // the bands then spare next to nothing
	)
	best := Plan{cost: math.Inf(1)}
	var crowded []Plan
	for rows := 1; rows <= mostPlannedRows; rows++ {
		plan, ok := p.withKeys(rows, recall)
		b := plan.Banding
		// A few trial bands cannot foresee the rare huge buckets among very many.
		if foreseeable := rows <= trialRows/8 || b.Bands <= 64; !ok || !foreseeable || plan.cost >= best.cost {
			break
		}
		if err := p.tryBands(ctx, &plan); err != nil {
			return plan, err
		}
		if plan.Crowd > smallCrowd {
			crowded = append(crowded, plan)
		} else if plan.cost < best.cost {
			best = plan
		}
	}
	exactCost := sync.OnceValue(func() float64 { return min(p.tryPrefixes(), p.tryTiles()) })
	for _, plan := range crowded {
		if plan.cost < best.cost { // else there is no need to try the exact search
			plan.cost += float64(plan.Crowd * plan.Crowd * exactCost())
			if plan.cost < best.cost {
				best = plan
			}
		}
	}
	if best.Crowd > largeCrowd {
		return p.cheapestForFamily(exactCost(), recall), nil
	}
	return best, nil
}

// withKeys returns the banding of so many rows, and what its keys cost. It is not ok if it has too many bands.
func (p *Planner) withKeys(rows int, recall float64) (_ Plan, ok bool) {
	b, ok := Reaching(rows, float64(p.threshold), recall)
	_, multipliers := layout(rows, p.longest)
	perHash := hashCost
	if p.Long {
		perHash = longHashCost
	}
	// The conversions here forbid fused multiply-adds, which round differently.
	hashing := float64(perHash * p.meanSize * float64(multipliers))
	return Plan{Banding: b, cost: float64(float64(b.Bands) * p.records() * (entryCost + hashing))}, ok
}

// PrefersTiles reports whether an exact search of all records is much quicker by tiles than by prefixes.
// Prefixes get the benefit of the doubt, since they also tell one family from another.
func (p *Planner) PrefersTiles() bool {
	const worthwhile = 20e6
	byPrefixes := p.tryPrefixes() + float64(p.records()*crowdMemberCost)
	return byPrefixes > worthwhile && byPrefixes > p.tryTiles()+worthwhile
}

// records is how many distinct texts the sample stands for.
func (p *Planner) records() float64 { return float64(len(p.sample)) * p.scale }
