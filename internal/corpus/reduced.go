package corpus

import (
	"context"

	"github.com/neardup/neardup/internal/corpus/batch"
)

// Reduce has Read keep what a function makes of each text, in its place. See Options.Reduce.
func (in *Inputs) Reduce(reduce func(dst []byte, text string) []byte) { in.opts.Reduce = reduce }

// A Reduced is a record whose text was reduced to something. Most are reduced to nothing.
type Reduced struct {
	Record int
	ID     string
	Text   []byte
}

// EachReduced visits those records in order, without their ids. A text is valid only during its visit.
func (c *Corpus) EachReduced(ctx context.Context, visit func(Reduced)) error {
	return batch.Each(ctx, 1, c.files, func(_ int, b *batch.Batch) error {
		for i, span := range b.Texts {
			if span.Size() > 0 {
				visit(Reduced{Record: b.First + i, Text: b.Bytes(span)})
			}
		}
		return nil
	}, batch.TextSection)
}

// ReducedFrom returns some of those records: the one that is named, and the next that are at hand with it.
func (c *Corpus) ReducedFrom(record int) (reduced []Reduced, _ error) {
	ref := batch.Locate(c.files, record)
	b, err := ref.Load(new(batch.Batch), batch.TextSection, batch.IDSection, batch.LineSection)
	if err != nil {
		return nil, err
	}
	for i := record - b.First; i < len(b.Texts); i++ {
		if b.Texts[i].Size() > 0 {
			id := b.File.AppendID(nil, b.First+i, b.Line(i), b.ID(i), b.IDs != nil)
			reduced = append(reduced, Reduced{b.First + i, string(id), b.Bytes(b.Texts[i])})
		}
	}
	return reduced, nil
}
