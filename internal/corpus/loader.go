package corpus

import (
	"context"
	"sort"

	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/work"
)

// A batchRef names a batch of either kind of corpus.
type batchRef struct {
	file  *file
	index int
}

func (f *file) batchCount() int { return len(f.batches) + len(f.storedBatches) }

func batchesOf(files []*file) (all []batchRef) {
	for _, f := range files {
		for k := range f.batchCount() {
			all = append(all, batchRef{f, k})
		}
	}
	return all
}

// find returns the batch of a record in either kind of corpus.
func (c *Corpus) find(record int) batchRef {
	f := c.files[sort.Search(len(c.files), func(i int) bool { return c.files[i].first > record })-1]
	if f.piece == nil {
		return batchRef{f, sort.Search(len(f.batches), func(k int) bool { return f.batches[k].first > record }) - 1}
	}
	return batchRef{f, sort.Search(len(f.storedBatches), func(k int) bool { return f.first+f.storedBatches[k].First > record }) - 1}
}

// eachBatch visits the batches of the files, in order if there is one thread.
func eachBatch(ctx context.Context, threads int, files []*file, visit func(worker int, b *batch) error, wanted ...section) error {
	refs, loaders := batchesOf(files), make([]loader, threads)
	return parallel.Each(ctx, threads, len(refs), func(worker, k int) error {
		b, err := loaders[worker].load(refs[k], wanted...)
		if err != nil {
			return err
		}
		return visit(worker, b)
	})
}

// A loader brings back one stored batch after another in the same memory.
type loader struct {
	batch
	offsets []uint32
}

// load returns a batch with at least the sections wanted, texts aside. It is valid
// until the next call.
func (l *loader) load(ref batchRef, wanted ...section) (_ *batch, err error) {
	f := ref.file
	if f.piece == nil {
		return f.batches[ref.index], nil
	}
	stored := &f.storedBatches[ref.index]
	l.file, l.first, l.offset, l.linesBefore, l.built = f, f.first+stored.First, stored.Offset, stored.LinesBefore, l.built[:0]
	l.Records = int(stored.Records)
	for _, s := range wanted {
		switch s {
		case idSection:
			l.ids, err = l.loadValues(l.ids, stored, s)
		case rankSection:
			l.ranks, err = l.loadValues(l.ranks, stored, s)
		case lineSection:
			l.lines, err = loadSection(l.lines, f.piece, stored, s)
		case extentSection:
			l.extents, err = loadSection(l.extents, f.piece, stored, s)
		case rawSection:
			l.raw, err = f.bytesAt(stored.Offset, stored.Offset+int(stored.Size), &l.raw)
		}
		if err != nil {
			return nil, err
		}
	}
	return &l.batch, nil
}

func loadSection[T any](dst []T, piece *work.Piece, stored *storedBatch, s section) ([]T, error) {
	at, size := stored.section(s)
	if size == 0 {
		return nil, nil
	}
	dst = resized(dst, size/spill.SizeOf[T]())
	return dst, spill.Read(dst, piece, at)
}

func (l *loader) loadValues(spans []span, stored *storedBatch, s section) ([]span, error) {
	at, size := stored.section(s)
	if size == 0 {
		return nil, nil
	}
	l.offsets = resized(l.offsets, l.Records+1)
	if err := spill.Read(l.offsets, l.file.piece, at); err != nil {
		return nil, err
	}
	base := uint32(len(l.built))
	l.built, spans = append(l.built, make([]byte, l.offsets[l.Records])...), resized(spans, l.Records)
	for i := range spans {
		spans[i] = span{base + l.offsets[i] + inBuilt, base + l.offsets[i+1]}
	}
	return spans, spill.Read(l.built[base:], l.file.piece, stored.values(s))
}
