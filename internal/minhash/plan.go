package minhash

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/collapse"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/prefix"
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
	hitCost         = 15   // a pair that they let through
	nearMissCost    = 40   // a candidate that fails, plus one for each shingle
	crowdMemberCost = 3000 // the prefix of a record that is searched exactly instead
)

// widestNarrow is how many shingles typical matches may differ in before a
// narrow sketch lets too many other pairs through.
const widestNarrow = 10

const (
	trialRows  = 64 // signature length of the sample
	trialBands = 12 // bands tried for each number of rows
	// longestSampled keeps one huge document from doubling the run.
	longestSampled = 1 << 16
)

// Planner predicts the cost of bandings from a sample of the records. More
// rows need more bands for the same recall, but make smaller buckets.
type Planner struct {
	// Wide says whether wide sketches are worth their memory.
	Wide bool

	exactCost   func() float64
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
	p.Wide, p.exactCost = 2*p.meanSize*t.DifferingShare() > widestNarrow, sync.OnceValue(p.tryPrefixes)
	return p, err
}

// Cheapest returns the best banding that reaches the recall. With one row, it
// must be within MaxBands. crowdShare is how many records it leaves to the exact search.
func (p *Planner) Cheapest(ctx context.Context, recall float64) (best Banding, crowdShare float64, err error) {
	least := math.Inf(1)
	for rows := 1; rows <= 16 && err == nil; rows++ {
		b, ok := Reaching(rows, float64(p.threshold), recall)
		// The conversions here forbid fused multiply-adds, which round differently.
		cost := float64(float64(b.Bands*len(p.sample)) * p.scale * (entryCost + float64(hashCost*p.meanSize*float64(rows))))
		// A few trial bands cannot foresee the rare huge buckets among very many.
		if foreseeable := rows <= trialRows/8 || b.Bands <= 64; !ok || !foreseeable || cost >= least {
			break
		}
		trials := make([]bandTrial, min(trialRows/rows, trialBands))
		err = parallel.Each(ctx, p.threads, len(trials), func(_, band int) error {
			trials[band] = p.tryBand(band*rows, rows)
			return nil
		})
		spared, weight := 1.0, float64(b.Bands)/float64(len(trials))
		for _, trial := range trials {
			cost += float64(trial.cost * weight)
			spared *= 1 - float64(trial.crowded)/float64(max(len(p.sample), 1))
		}
		// A record joins the crowd once, however many of its buckets are crowded.
		crowd := 1 - math.Pow(spared, weight)
		if crowd > 0 && cost < least {
			cost += float64(crowd * (float64(float64(len(p.sample))*p.scale*crowdMemberCost) + float64(crowd*p.exactCost())))
		}
		if cost < least {
			best, crowdShare, least = b, crowd, cost
		}
	}
	return best, crowdShare, err
}

type bandTrial struct {
	cost    float64 // of scanning the buckets that are not crowded
	crowded int     // members of the sample in those that are
}

func (p *Planner) tryBand(firstRow, rows int) (trial bandTrial) {
	entries := make([]join.Entry, len(p.sample))
	for i := range p.sample {
		entries[i] = join.Entry(bandKey(p.sample[i].signature[firstRow:][:rows]))<<32 | join.Entry(i)
	}
	p.eachBucket(p.sample, entries, func(b bucket) {
		const leastTelling = 8 // members of the sample: fewer say little of a bucket's size
		if all := float64(b.members) * p.scale; b.members >= leastTelling && (all > join.MostMembers || all*b.proposed > 4*join.MostPartners) {
			trial.crowded += b.members
		} else {
			trial.cost += b.cost
		}
	})
	return trial
}

// tryPrefixes returns the cost of the comparisons if all records were searched exactly.
// It is small where texts have rare shingles, and ruinous where they have none.
func (p *Planner) tryPrefixes() (cost float64) {
	order := prefix.NewOrder(len(p.sample), func(i int) []uint64 { return p.sample[i].set })
	var entries []join.Entry
	var tokens []prefix.Token
	sample, sketchOf := slices.Clone(p.sample), order.Sketcher()
	for i, s := range sample {
		sample[i].sketch = sketchOf(s.set)
		tokens = order.Prefix(tokens, s.set, p.threshold)
		for position, token := range tokens {
			entries = append(entries, join.Entry(token.Key(position >= prefix.Early(len(s.set), p.threshold)))<<32|join.Entry(i))
		}
	}
	p.eachBucket(sample, entries, func(b bucket) { cost += b.cost })
	return cost
}

// bucket is what the sample shows of one.
type bucket struct {
	members  int     // of the sample
	proposed float64 // the share of its pairs that become candidates
	cost     float64 // of scanning it, scaled up to all records
}

func (p *Planner) eachBucket(sample []sampled, entries []join.Entry, do func(bucket)) {
	entries, _ = radix.Sort(entries, make([]join.Entry, len(entries)), 32, 64)
	var set shingle.Set
	for len(entries) > 0 {
		const mostTried = 64
		b, pairs, active, tried := bucket{members: 1}, 0, 0, 0.0
		for ; b.members < len(entries) && entries[b.members].Key() == entries[0].Key(); b.members++ {
			previous := entries[b.members-1]
			if previous.Active() {
				active++
			}
			if pairs += active; tried < mostTried && active > 0 {
				cost, proposed := p.tryPair(&set, &sample[previous.Record()], &sample[entries[b.members].Record()])
				if b.cost, tried = b.cost+cost, tried+1; proposed {
					b.proposed++
				}
			}
		}
		if pairs > 0 {
			b.proposed, b.cost = b.proposed/tried, float64(pairs)*p.scale*p.scale*p.outsidePool*b.cost/tried
			do(b)
		}
		entries = entries[b.members:]
	}
}

// tryPair returns what it costs to compare a and b in a bucket. Verifying a
// match costs the same under every banding, so it is left out.
func (p *Planner) tryPair(set *shingle.Set, a, b *sampled) (cost float64, proposed bool) {
	least := p.threshold.LeastOverlap(len(a.set), len(b.set))
	if a.sketch.MostShared(&b.sketch) < least {
		return comparisonCost, false
	}
	if p.Wide {
		wideA, wideB := shingle.WideSketchOf(a.set), shingle.WideSketchOf(b.set)
		if wideA.Differing(&wideB) > len(a.set)+len(b.set)-2*least {
			return hitCost, false
		}
	}
	set.Load(a.set)
	if _, match := set.Match(b.set, p.threshold); match {
		return comparisonCost, true
	}
	return hitCost + nearMissCost + p.meanSize, true
}
