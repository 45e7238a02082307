package audit

import "math"

// z is the width of a 99% confidence interval, in standard deviations.
const z = 2.576

// Recall is the result of an audit.
type Recall struct {
	Sampled int     `json:"sampled"` // texts whose partners were searched for exactly
	Pairs   int     `json:"pairs"`   // that the exact search found
	Found   int     `json:"found"`   // of those, by the run
	Recall  float64 `json:"recall"`
	Low     float64 `json:"low"` // Low and High bound the true recall with 99% confidence
	High    float64 `json:"high"`
}

// Standing is what a run has made of a record.
type Standing uint8

// The standings.
const (
	Ordinary Standing = iota
	Copy
	InFamily // its matches with other such records are found, but not listed
)

// Count books a pair that Observe gave, by the standings of its records and whether the run listed it.
func (p *Probe) Count(sample int, a, b Standing, listed bool) {
	if a == Copy || b == Copy {
		return
	}
	p.sample[sample].pairs++
	if listed || a == InFamily && b == InFamily {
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
