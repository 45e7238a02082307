package audit

import "math"

// z is the width of a 99% confidence interval, in standard deviations.
const z = 2.576

// Recall is the result of an audit.
type Recall struct {
	Sampled, Pairs, Found int
	Recall, Low, High     float64
}

// Partners returns those that the probe has observed.
func (p *Probe) Partners() (all []Partner) {
	for _, o := range p.observers {
		all = append(all, o.partners...)
	}
	return all
}

// Recall asks found about each of the partners, which must leave out the copies.
func (p *Probe) Recall(partners []Partner, found func(earlier, later int) bool) Recall {
	type tally struct{ pairs, found float64 }
	r, tallies := Recall{Sampled: len(p.sample), Pairs: len(partners), Recall: 1, High: 1}, make([]tally, len(p.sample))
	for _, partner := range partners {
		tallies[partner.Sample].pairs++
		if found(partner.Record, partner.Sampled) {
			r.Found++
			tallies[partner.Sample].found++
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
