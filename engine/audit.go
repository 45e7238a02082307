package engine

import (
	"cmp"
	"context"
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
	r.probe, err = audit.NewProbe(ctx, r.sets.Source, r.stages.Threshold, r.Settings.Seed)
	r.stages.Observe = func(worker, i int, t pipeline.Shingled) { r.probe.Observe(worker, i, t.Key, t.Set, t.Sketch) }
	return err
}

func (r *run) audit(context.Context) error {
	if !r.audited {
		return nil
	}
	r.begin("audit", 0.9)
	edges, crowd, copies := slices.Concat(r.stages.Matches.Edges...), r.stages.Matches.Crowd, r.stages.Repeats
	partners := slices.DeleteFunc(r.probe.Partners(), func(p audit.Partner) bool {
		return copies.Has(uint32(p.Sampled)) || copies.Has(uint32(p.Record))
	})
	r.Audit = new(Audit(r.probe.Recall(partners, func(earlier, later int) bool {
		a, b := uint32(earlier), uint32(later)
		_, listed := slices.BinarySearchFunc(edges, join.NewPair(a, b), func(e record.Edge, pair join.Pair) int {
			return cmp.Compare(join.NewPair(e.A, e.B), pair)
		})
		return listed || crowd != nil && crowd.Has(a) && crowd.Has(b)
	})))
	return nil
}
