package minhash

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/search/tile"
	"github.com/neardup/neardup/internal/text/shingle"
)

// leastTelling is how many members of the sample it takes to tell a bucket's size.
const leastTelling = 8

// tryBands buckets the sample by some of a plan's bands, and adds what that foretells.
func (p *Planner) tryBands(ctx context.Context, plan *Plan) error {
	trials := make([]bandTrial, min(trialRows/plan.Rows, trialBands))
	err := parallel.Each(ctx, p.threads, len(trials), func(worker, band int) error {
		trials[band] = p.tryBand(&p.benches[worker], band*plan.Rows, plan.Rows)
		return nil
	})
	crowdedBands, spared, weight := 0, 1.0, float64(plan.Bands)/float64(len(trials))
	for _, trial := range trials {
		plan.cost += float64(trial.cost * weight)
		crowdedBands += min(trial.crowded, 1)
		spared *= 1 - float64(trial.crowded)/float64(max(len(p.sample), 1))
	}
	// A small sample of many records sees none of the rare meetings, which are dear
	// where sketches cannot tell long texts apart. Each row makes them rarer.
	const saturated = 64 // differing shingles of a match, in each text
	if p.meanSize*p.threshold.DifferingShare() > saturated {
		plan.cost += float64(nearMissShingleCost * p.meanSize * weight * p.scale * p.scale * p.outsidePool /
			float64(uint(1)<<(2*plan.Rows-2)))
	}
	plan.ChanceHits = 4*crowdedBands <= len(trials) && leastTelling*p.scale <= join.MostMembers
	// A record joins the crowd once, however many of its buckets are crowded.
	plan.Crowd = 1 - math.Pow(spared, weight)
	plan.cost += float64(plan.Crowd * p.records() * crowdMemberCost)
	return err
}

// bench is one goroutine's scratch memory for trials.
type bench struct {
	join.Grouper
	entries []join.Entry
	set     shingle.Set
}

type bandTrial struct {
	cost    float64 // of scanning the buckets that are not crowded
	crowded int     // members of the sample in those that are
}

func (p *Planner) tryBand(own *bench, firstRow, rows int) (trial bandTrial) {
	own.entries = memory.Resize(own.entries, len(p.sample))
	entries := own.entries
	for i := range p.sample {
		entries[i] = join.Entry(bandKey(p.sample[i].signature[firstRow:][:rows]))<<32 | join.Entry(i)
	}
	p.eachBucket(own, p.sample, own.Group(entries), func(b bucket) {
		all := float64(b.members) * p.scale
		if b.members >= leastTelling && (all > join.MostMembers || all*b.proposed > 4*join.MostPartners) {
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
			isLate := position >= prefix.CountEarly(len(s.set), p.threshold)
			entries = append(entries, join.Entry(token.Key(isLate))<<32|join.Entry(i))
		}
	}
	own := &p.benches[0]
	p.eachBucket(own, sample, own.Group(entries), func(b bucket) { cost += b.cost })
	return cost
}

// tryTiles is tryPrefixes for the search by tiles.
func (p *Planner) tryTiles() float64 {
	sets := make([][]uint64, len(p.sample))
	for i := range sets {
		sets[i] = p.sample[i].set
	}
	// A tile takes only the first few, which must not all be from the start of the input.
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(sets), func(i, j int) { sets[i], sets[j] = sets[j], sets[i] })
	return tile.Cost(sets, p.records(), p.outsidePool, p.threshold)
}

// bucket is what the sample shows of one.
type bucket struct {
	members  int     // of the sample
	proposed float64 // the share of its pairs that become candidates
	cost     float64 // of scanning it, scaled up to all records
}

func (p *Planner) eachBucket(own *bench, sample []sampled, entries []join.Entry, do func(bucket)) {
	for len(entries) > 0 {
		const mostTried = 64
		b, pairs, active, tried := bucket{members: 1}, 0, 0, 0.0
		for ; b.members < len(entries) && entries[b.members].Key() == entries[0].Key(); b.members++ {
			previous := entries[b.members-1]
			if previous.Active() {
				active++
			}
			pairs += active
			if tried < mostTried && active > 0 {
				cost, proposed := p.tryPair(&own.set, &sample[previous.Record()], &sample[entries[b.members].Record()])
				b.cost, tried = b.cost+cost, tried+1
				if proposed {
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
// match costs the same under every banding, so only noting it again counts.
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
		return hitCost + candidateCost, true
	}
	return hitCost + nearMissCost + float64(nearMissShingleCost*p.meanSize), true
}
