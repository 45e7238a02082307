package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/neardup/neardup/internal/audit"
	"github.com/neardup/neardup/internal/join"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/record"
)

// Audit is the recall that a run measured on itself: the share of all matching
// pairs, copies aside, that it found. Most pairs lie above the threshold, so
// this is usually higher than Settings.Recall.
type Audit struct {
	Sampled int     `json:"sampled"` // texts whose partners were searched for exactly
	Pairs   int     `json:"pairs"`   // that the exact search found
	Found   int     `json:"found"`   // of those, by the run
	Recall  float64 `json:"recall"`
	Low     float64 `json:"low"` // Low and High bound the true recall with 99% confidence
	High    float64 `json:"high"`
}

func (r *run) drawAuditSample(ctx context.Context) (err error) {
	if !r.audited {
		return nil
	}
	r.begin("audit", 0.01)
	r.probe, err = audit.NewProbe(ctx, r.sets.Source, r.stages.Threshold, r.Settings.Seed, math.MaxInt)
	r.partners = make([][]partner, r.Settings.Threads)
	r.stages.Observe = func(worker, i int, t pipeline.Shingled) {
		for _, sample := range r.probe.Observe(worker, i, t.Key, t.Set, t.Sketch) {
			r.partners[worker] = append(r.partners[worker], partner{uint32(sample), uint32(i)})
		}
	}
	return err
}

// partner is a record that matches a later one of the sample.
type partner struct{ sample, record uint32 }

func (r *run) audit(context.Context) error {
	if !r.audited {
		return nil
	}
	r.begin("audit", 0.9)
	edges, crowd, copies := slices.Concat(r.stages.Matches.Edges...), r.stages.Matches.Crowd, r.stages.Repeats
	for _, p := range slices.Concat(r.partners...) {
		a, b := p.record, uint32(r.probe.Record(int(p.sample)))
		if copies.Has(a) || copies.Has(b) {
			continue
		}
		_, listed := slices.BinarySearchFunc(edges, join.NewPair(a, b), func(e record.Edge, pair join.Pair) int {
			return cmp.Compare(join.NewPair(e.A, e.B), pair)
		})
		r.probe.Count(int(p.sample), listed || crowd != nil && crowd.Has(a) && crowd.Has(b))
	}
	r.Audit = new(Audit(r.probe.Recall()))
	return nil
}
