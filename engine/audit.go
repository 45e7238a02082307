package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/search/audit"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
)

// Audit is the recall that a run measured on itself: the share of all matching
// pairs, copies aside, that it found. Most pairs lie above the threshold, so
// this is usually higher than Settings.Recall.
//
// The exact search found Pairs for Sampled texts, and the run Found so many of them.
// Recall is their ratio; Low and High bound the true one with 99% confidence.
type Audit = audit.Recall

func (r *run) drawAuditSample(ctx context.Context) (err error) {
	if !r.spec.Audit {
		return nil
	}
	r.begin("audit", 0.01)
	r.probe, err = audit.NewProbe(ctx, r.Sets.Source, r.Threshold(), r.Settings.Seed, math.MaxInt)
	r.partners = make([][]partner, r.Settings.Threads)
	r.Observe = func(worker, i int, t pipeline.Shingled) {
		for _, sample := range r.probe.Observe(worker, i, t.Key, t.Set, t.Sketch) {
			r.partners[worker] = append(r.partners[worker], partner{uint32(sample), uint32(i)})
		}
	}
	return err
}

// partner is a record that matches a later one of the sample.
type partner struct{ sample, record uint32 }

func (r *run) audit(context.Context) error {
	if !r.spec.Audit {
		return nil
	}
	r.begin("audit", 0.9)
	edges := slices.Concat(r.Matches.Edges...)
	byRecords := func(e record.Edge, pair join.Pair) int { return cmp.Compare(join.NewPair(e.A, e.B), pair) }
	for _, p := range slices.Concat(r.partners...) {
		a, b := p.record, uint32(r.probe.Record(int(p.sample)))
		_, listed := slices.BinarySearchFunc(edges, join.NewPair(a, b), byRecords)
		r.probe.Count(int(p.sample), r.standing(a), r.standing(b), listed)
	}
	r.stats.Audit = new(r.probe.Recall())
	return nil
}

func (r *run) standing(i uint32) audit.Standing {
	switch {
	case r.Repeats.Has(i):
		return audit.Copy
	case r.Matches.Crowd != nil && r.Matches.Crowd.Has(i):
		return audit.InFamily
	}
	return audit.Ordinary
}
