package ledger

import (
	"context"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/parallel"
)

// Normalizer holds one goroutine's scratch memory. It passes over errors, since
// every text comes from JSON and so is valid UTF-8.
type Normalizer struct {
	inner *normalize.Normalizer
	a, b  normalize.Text
	utf8  []byte
}

// NewNormalizer takes the options of the run whose report is judged.
func NewNormalizer(spelling normalize.Options) *Normalizer {
	return &Normalizer{inner: normalize.New(spelling)}
}

// Pair normalises two texts. The results are valid until the next call.
func (n *Normalizer) Pair(a, b string) (_, _ normalize.Text) {
	n.a, _ = n.inner.Text(n.a, a)
	n.b, _ = n.inner.Text(n.b, b)
	return n.a, n.b
}

// Form returns what normalising leaves of a text.
func (n *Normalizer) Form(raw string) string {
	n.a, _ = n.inner.Text(n.a, raw)
	n.utf8 = n.a.AppendUTF8(n.utf8[:0])
	return string(n.utf8)
}

// Rule finds what a decision is about.
func (n *Normalizer) Rule(d decision.Decision) Ruling {
	if d.ByDifference {
		return Ruling{Decision: d, Subject: Subject{Change: difference.CoreOf(n.Pair(d.A, d.B))}}
	}
	a, b := Text{d.A, n.Form(d.A)}, Text{d.B, n.Form(d.B)}
	r := between(a, b)
	switch r.Decision = d; {
	case d.Judgement == decision.Same && d.Keep == decision.KeepA:
		r.Kept = a
	case d.Judgement == decision.Same && d.Keep == decision.KeepB:
		r.Kept = b
	}
	return r
}

// Each calls do for every item on all threads, each with a Normalizer of its own.
func Each(ctx context.Context, spelling normalize.Options, threads, items int, do func(n *Normalizer, i int)) error {
	normalizers := make([]*Normalizer, threads)
	return parallel.Ranges(ctx, threads, items, 256, func(worker, from, to int) error {
		if normalizers[worker] == nil {
			normalizers[worker] = NewNormalizer(spelling)
		}
		for i := from; i < to; i++ {
			do(normalizers[worker], i)
		}
		return nil
	})
}
