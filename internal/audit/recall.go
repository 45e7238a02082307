package audit

import (
	"math"

	"github.com/neardup/neardup/internal/record"
)

// z is the width of a 99% confidence interval, in standard deviations.
const z = 2.576

// Recall is the result of an audit.
type Recall struct {
	Sampled, Pairs, Found int
	Recall, Low, High     float64
}

// Recall asks found about every pair that the probe saw between records that
// are not copies.
func (p *Probe) Recall(copies record.Marks, found func(a, b uint32) bool) Recall {
	type tally struct{ pairs, found float64 }
	r, tallies := Recall{Sampled: len(p.sample), Recall: 1, High: 1}, make([]tally, len(p.sample))
	for _, o := range p.observers {
		for _, partner := range o.partners {
			a, b := p.sample[partner.sample].record, partner.record
			if copies.Has(a) || copies.Has(b) {
				continue
			}
			r.Pairs++
			tallies[partner.sample].pairs++
			if found(b, a) {
				r.Found++
				tallies[partner.sample].found++
			}
		}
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
	for _, t := range tallies {
		off := (t.found - r.Recall*t.pairs) / pairs
		variance += off * off
		squares += t.pairs * t.pairs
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
