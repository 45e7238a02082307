// Package likelihood says how probably the two records of a match are the same
// question. It starts from the rarity of the words in which they differ, and learns
// from a person's decisions by logistic regression. It never drops a record.
package likelihood

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// untrained has weights that were set by hand. Weights learned on one
// collection do no better on another.
var untrained = [measures]float64{
	always:          0.3,
	summedRarity:    -0.4,
	greatestRarity:  -0.4,
	isSubstitution:  -0.3,
	numbersDiffer:   -1.5,
	negationsDiffer: -1.5,
	isVariant:       0.8, // makes up for the words that differ, and yet are alike
	isReworded:      1.5,
	contentDiffers:  -1.5,
}

// How far the decisions may move a weight: the variance of its prior.
const (
	measureVariance   = 0.1
	alwaysVariance    = 1.0
	indicatorVariance = 1.0
)

const (
	mostExamples = 3000 // the latest
	rounds       = 25
)

// Model gives pairs their likelihood. It is safe for concurrent use.
type Model struct {
	// Examples is how many decisions it has learned from.
	Examples   int
	measures   [measures]float64
	indicators map[uint64]float64
}

// Of returns the likelihood of a pair, from 0 to 1.
func (m *Model) Of(f *Features) float64 { return logistic(m.logOdds(f)) }

func (m *Model) logOdds(f *Features) (sum float64) {
	for k, value := range f.measures {
		sum += times(m.measures[k], float64(value))
	}
	for _, indicator := range f.indicators {
		sum += m.indicators[indicator]
	}
	return sum
}

// A Reader makes the features of two records. It holds one goroutine's scratch memory.
type Reader struct {
	Extractor
	normalizer *normalize.Normalizer
	forms      [2]normalize.Text
}

// NewReader returns one that reads texts as the source does.
func NewReader(reading *record.Source, rarity *Rarity) *Reader {
	return &Reader{Extractor: Extractor{Rarity: rarity}, normalizer: reading.NewNormalizer(reading.Normalize)}
}

// Read replaces some features by those of two texts, and of what the judge says of their records.
func (r *Reader) Read(f *Features, a, b string, pair *judge.Result) {
	r.forms[0], _ = r.normalizer.Text(r.forms[0], a) // a run or a JSON reader has accepted both
	r.forms[1], _ = r.normalizer.Text(r.forms[1], b)
	r.Extract(f, r.forms[0], r.forms[1], pair)
}

type example struct {
	Features
	isSame    float64
	logOdds   float64
	mayBeHeld bool
}

// Learn returns the model for some decisions. The source has no texts, but says how to read them.
func Learn(
	ctx context.Context, reading *record.Source, p judge.Policy, rarity *Rarity, decisions []decision.Decision,
) (*Model, error) {
	seen := seenPairs(decisions)
	examples := make([]example, len(seen))
	judges, readers := judge.ForWorkers(reading, p), make([]*Reader, reading.Threads())
	err := reading.InRanges(ctx, len(seen), func(worker, from, to int) error {
		if readers[worker] == nil {
			readers[worker] = NewReader(reading, rarity)
		}
		for i := from; i < to; i++ {
			d, e := seen[i], &examples[i]
			pair := judges[worker].Pair(d.Sides())
			readers[worker].Read(&e.Features, d.A, d.B, &pair)
			e.mayBeHeld = pair.Verdict != verdict.None && pair.Verdict != verdict.Same
			if d.Judgement == decision.Same {
				e.isSame = 1
			}
		}
		return nil
	})
	return fit(slices.DeleteFunc(examples, func(e example) bool { return !e.mayBeHeld })), err
}

// seenPairs returns the latest decision on each pair that a person has seen.
func seenPairs(decisions []decision.Decision) (seen []*decision.Decision) {
	met := map[decision.Subject]bool{}
	for i := len(decisions) - 1; i >= 0 && len(seen) < mostExamples; i-- {
		d := &decisions[i]
		if d.Kind != "" || d.Inferred || met[d.Subject()] {
			continue
		}
		met[d.Subject()] = true
		if d.Judgement != decision.Open {
			seen = append(seen, d)
		}
	}
	return seen
}

// A weight is one that is being fitted, with its feature's value in each example that has one.
type weight struct {
	value, prior, variance float64
	examples               []*example
	features               []float64
}

// fit improves one weight at a time, in a fixed order and for a fixed number of rounds.
func fit(examples []example) *Model {
	m := &Model{Examples: len(examples), measures: untrained, indicators: map[uint64]float64{}}
	weights := make([]weight, measures)
	for k, value := range untrained {
		weights[k] = weight{value: value, prior: value, variance: measureVariance}
	}
	weights[always].variance = alwaysVariance
	numbers := map[uint64]int{} // of the indicators' weights
	for i := range examples {
		e := &examples[i]
		e.logOdds = m.logOdds(&e.Features)
		for k, value := range e.measures {
			weights[k].add(e, float64(value))
		}
		for _, indicator := range e.indicators {
			if numbers[indicator] == 0 {
				numbers[indicator] = len(weights)
				weights = append(weights, weight{variance: indicatorVariance})
			}
			weights[numbers[indicator]].add(e, 1)
		}
	}
	for range rounds {
		for k := range weights {
			weights[k].improve()
		}
	}
	for k := range m.measures {
		m.measures[k] = weights[k].value
	}
	for indicator, k := range numbers {
		m.indicators[indicator] = weights[k].value
	}
	return m
}

func (w *weight) add(e *example, feature float64) {
	if feature != 0 {
		w.examples = append(w.examples, e)
		w.features = append(w.features, feature)
	}
}

// improve takes a Newton step with the greatest curvature that the loss can have, and so never overshoots.
func (w *weight) improve() {
	slope, curvature := (w.prior-w.value)/w.variance, 1/w.variance
	for k, e := range w.examples {
		slope += times(w.features[k], e.isSame-logistic(e.logOdds))
		curvature += times(times(w.features[k], w.features[k]), 0.25)
	}
	step := slope / curvature
	w.value += step
	for k, e := range w.examples {
		e.logOdds += times(step, w.features[k])
	}
}
