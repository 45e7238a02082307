package audit

import "math"

// z is the width of a 99% confidence interval, in standard deviations.
const z = 2.576

// Recall is the result of an audit.
type Recall struct {
	Sampled, Pairs, Found int
	Recall, Low, High     float64
}

// Count books a pair that Observe gave, unless one of the two is a copy.
func (p *Probe) Count(sample int, found bool) {
	if p.sample[sample].pairs++; found {
		p.sample[sample].found++
	}
}

// Recall sums up the pairs that were counted.
func (p *Probe) Recall() Recall {
	r := Recall{Sampled: len(p.sample), Recall: 1, High: 1}
	for _, s := range p.sample {
		r.Pairs, r.Found = r.Pairs+s.pairs, r.Found+s.found
	}
	pairs := float64(r.Pairs)
	if r.Pairs > 0 {
		r.Recall = float64(r.Found) / pairs
	}
	if len(p.sample) == p.candidates { // nothing was left to chance
		r.Low, r.High = r.Recall, r.Recall
		return r
	}
	if r.Pairs == 0 {
		return r
	}

	// One record's partners are found or missed together, so the pairs are worth
	// fewer independent trials than their number. Wilson's interval on those.
	var variance, squares float64
	for _, s := range p.sample {
		off := (float64(s.found) - r.Recall*float64(s.pairs)) / pairs
		variance += off * off
		squares += float64(s.pairs * s.pairs)
	}
	trials, spread := pairs*pairs/squares, r.Recall*(1-r.Recall) // the worst case, for want of a variance
	if variance > 0 {
		trials = min(pairs, spread/variance)
	}
	centre, margin := r.Recall+z*z/(2*trials), z*math.Sqrt(spread/trials+z*z/(4*trials*trials))
	r.Low, r.High = max((centre-margin)/(1+z*z/trials), 0), min((centre+margin)/(1+z*z/trials), 1)
	r.Low, r.High = min(r.Low, r.Recall), max(r.High, r.Recall) // against rounding at 0 and 1
	return r
}
