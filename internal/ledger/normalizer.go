package ledger

import (
	"context"
	"encoding/binary"
	"strings"

	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/record"
)

// Normalizer holds one goroutine's scratch memory. It passes over errors, since
// every text comes from JSON and so is valid UTF-8.
type Normalizer struct {
	// Judge takes any two records for a match, as those of a report are.
	Judge *judge.Judge

	inner  *normalize.Normalizer
	a, b   normalize.Text
	utf8   []byte
	tokens []content.Token
}

// NewNormalizer reads as the run did whose report is judged.
func NewNormalizer(reading *record.Source) *Normalizer {
	return &Normalizer{Judge: judge.New(reading, judge.Policy{Conflicts: true}), inner: normalize.New(reading.Normalize)}
}

// Pair normalises two texts. The results are valid until the next call.
func (n *Normalizer) Pair(a, b string) (_, _ normalize.Text) {
	n.a, _ = n.inner.Text(n.a, a)
	n.b, _ = n.inner.Text(n.b, b)
	return n.a, n.b
}

// Text returns a record with its form: the normal form of its text, and the tokens of its content.
func (n *Normalizer) Text(r record.Record) Text {
	n.a, _ = n.inner.Text(n.a, r.Text)
	n.utf8 = n.a.AppendUTF8(n.utf8[:0])
	n.tokens = n.Judge.AppendTokens(n.tokens[:0], r.Content)
	for _, token := range n.tokens {
		n.utf8 = binary.LittleEndian.AppendUint64(append(n.utf8, tokenMark...), uint64(token))
	}
	return Text{Spelling{r.Text, r.Content.Sorted()}, string(n.utf8)}
}

// tokenMark is in no text.
const tokenMark = "\xff"

// TextOf returns the part of a form that is the normal form of the text.
func TextOf(form string) string {
	text, _, _ := strings.Cut(form, tokenMark)
	return text
}

// Rule finds what a decision is about.
func (n *Normalizer) Rule(d decision.Decision) Ruling {
	if d.ByDifference {
		return Ruling{Decision: d, Subject: Subject{Change: difference.CoreOf(n.Pair(d.A, d.B))}}
	}
	a, b := n.Text(d.Record(decision.KeepA)), n.Text(d.Record(decision.KeepB))
	r := between(a, b)
	r.Decision = d
	r.singlesOut = a.Form == b.Form && a.Spelling != b.Spelling && d.SinglesOut(n.Judge)
	switch {
	case d.Judgement == decision.Same && d.Keep == decision.KeepA:
		r.Kept = a
	case d.Judgement == decision.Same && d.Keep == decision.KeepB:
		r.Kept = b
	}
	return r
}

// AreCopies reports whether two records of one form differ in nothing but spelling.
func (n *Normalizer) AreCopies(a, b Spelling) bool {
	return n.Judge.IsCopy(record.Record{Text: a.Raw, Content: a.Content}, record.Record{Text: b.Raw, Content: b.Content})
}

// Each calls do for every item on all threads, each with a Normalizer of its own.
func Each(ctx context.Context, reading *record.Source, threads, items int, do func(n *Normalizer, i int)) error {
	normalizers := make([]*Normalizer, threads)
	return parallel.Ranges(ctx, threads, items, 256, func(worker, from, to int) error {
		if normalizers[worker] == nil {
			normalizers[worker] = NewNormalizer(reading)
		}
		for i := from; i < to; i++ {
			do(normalizers[worker], i)
		}
		return nil
	})
}
