package minhash

import "github.com/neardup/neardup/internal/text/shingle"

// cheapestForFamily is for records that are nearly all look-alikes, so that bands of few rows
// only hand them to the exact search. That search is quadratic, if quick. Bands of many rows are
// dear, but grow far more slowly, and so take over at some hundred thousand records.
func (p *Planner) cheapestForFamily(exactCost, recall float64) Plan {
	best := Plan{Crowd: 1, cost: exactCost}
	var pairs []triedPair
	for rows := trialRows / 8; rows <= mostPlannedRows; rows++ {
		plan, ok := p.withKeys(rows, recall)
		if !ok || plan.cost >= best.cost {
			break
		}
		if pairs == nil {
			pairs = p.tryPairs()
		}
		// Trial bands would miss the rare huge buckets, but each pair's chance to share one is known.
		var perPair float64
		for _, pair := range pairs {
			cost := pair.cost / float64(len(pairs))
			for range rows {
				cost *= pair.similarity
			}
			perPair += float64(cost)
		}
		allPairs := p.records() * p.records() / 2 * p.outsidePool
		inBuckets := float64(allPairs*perPair) + float64(p.records()*memberCost)
		plan.cost += float64(float64(plan.Bands) * inBuckets)
		plan.ChanceHits = true
		if plan.cost < best.cost {
			best = plan
		}
	}
	return best
}

// A triedPair is two sampled records, and what it costs to compare them in a bucket.
type triedPair struct{ similarity, cost float64 }

func (p *Planner) tryPairs() (pairs []triedPair) {
	const most = 1 << 15
	var set shingle.Set
	n := len(p.sample)
	// Neighbours in the input are more alike than others, so partners are taken from far away.
	for distance := n / 2; distance > 0 && len(pairs) < most; distance-- {
		for i := 0; i < n && len(pairs) < most; i++ {
			a, b := &p.sample[i], &p.sample[(i+distance)%n]
			cost, _ := p.tryPair(&set, a, b)
			set.Load(a.set)
			pairs = append(pairs, triedPair{shingle.Jaccard(set.Overlap(b.set, 0), len(a.set), len(b.set)), cost})
		}
	}
	return pairs
}
