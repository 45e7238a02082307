package review

import (
	"context"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// text is a record as it is written.
type text struct {
	record.Record
	id     int // those of the pool come first, and then the others as the report has them
	normal *normalForm
	// form is the text that this is a copy of were there no decisions, or else itself.
	// original is the same under the decisions so far.
	form, original *text
}

// normalForm is the texts that normalising makes equal, whatever their content.
type normalForm struct {
	text    string
	texts   []*text
	groups  []*group // in which one of them stands
	entries []*entry // the decisions that name it
}

// pairReader holds one goroutine's scratch memory for normalising.
type pairReader struct {
	normalizer *normalize.Normalizer
	a, b       normalize.Text
}

func newPairReader(spelling normalize.Options) *pairReader {
	return &pairReader{normalizer: normalize.New(spelling)}
}

// read passes over errors, since every text comes from JSON and so is valid UTF-8.
// What it returns is valid until its next call.
func (r *pairReader) read(a, b string) (_, _ normalize.Text) {
	r.a, _ = r.normalizer.Text(r.a, a)
	r.b, _ = r.normalizer.Text(r.b, b)
	return r.a, r.b
}

func (r *pairReader) normalForm(text string) string {
	form, _ := r.read(text, "")
	return form.String()
}

// each calls do for every item, on all threads.
func (b *Board) each(ctx context.Context, items int, do func(r *pairReader, i int)) error {
	readers := make([]*pairReader, b.Threads)
	return parallel.Ranges(ctx, b.Threads, items, 256, func(worker, from, to int) error {
		if readers[worker] == nil {
			readers[worker] = newPairReader(b.reading.Normalize)
		}
		for i := from; i < to; i++ {
			do(readers[worker], i)
		}
		return nil
	})
}

// apply takes texts in the order of their ids.
func (b *Board) apply(ctx context.Context, texts []*text, decisions []decision.Decision) (*decision.Applied, error) {
	records := make(record.List, len(texts))
	for i, t := range texts {
		records[i] = t.Record
	}
	return decision.Apply(ctx, b.reading, b.Threads, records, decisions)
}

// findForms sorts the texts into normal forms, and finds the copies among them.
func (b *Board) findForms(ctx context.Context, texts []*text) error {
	forms := make([]normalForm, len(texts))
	err := b.each(ctx, len(texts), func(r *pairReader, i int) { forms[i].text = r.normalForm(texts[i].Text) })
	if err != nil {
		return err
	}
	undecided, err := b.apply(ctx, texts, nil)
	if err != nil {
		return err
	}
	b.normalForms = make(map[string]*normalForm, len(texts))
	for i, t := range texts {
		t.id, t.form = i, texts[undecided.Original(i)]
		t.normal = b.normalForms[forms[i].text]
		if t.normal == nil {
			t.normal = &forms[i]
			b.normalForms[forms[i].text] = t.normal
		}
		t.normal.texts = append(t.normal.texts, t)
	}
	for _, g := range b.groups {
		for _, m := range g.members {
			in := m.normal.groups
			if len(in) == 0 || in[len(in)-1] != g {
				m.normal.groups = append(m.normal.groups, g)
			}
		}
	}
	return nil
}
