package corpus

import (
	"context"
	"encoding/binary"

	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/work"
)

// A piece has the batches of some files in any order, and an index of storedFiles.
// A batch of n records is these sections, of which those that it lacks are empty:
//
//	texts, ids, ranks   n+1 offsets from 0, and then the values in a row
//	lines               n numbers
//	extents             n spans of the file's contents
//
// So any text takes two small reads, and a run of texts no more.
type section int

const (
	textSection section = iota
	idSection
	rankSection
	lineSection
	extentSection
	rawSection // the batch's part of the contents, which is not in the piece
)

const numberBytes, spanBytes = 4, 8

type storedBatch struct {
	At                 int64 // in the piece
	Offset             int   // in the contents
	First, LinesBefore int   // counted in its file
	Size, Records      uint32
	Ends               [rawSection]uint32 // of the sections, from At
}

func (b *storedBatch) section(s section) (at int64, size int) {
	var from uint32
	if s > 0 {
		from = b.Ends[s-1]
	}
	return b.At + int64(from), int(b.Ends[s] - from)
}

// values returns where the values of a section with offsets start.
func (b *storedBatch) values(s section) int64 {
	at, _ := b.section(s)
	return at + int64(b.Records+1)*numberBytes
}

// encode puts the batch into encoded, and returns its entry.
func (b *builder) encode() *storedBatch {
	stored := &storedBatch{Offset: b.offset, Size: uint32(len(b.raw)), Records: uint32(b.Records)}
	out := b.encoded[:0]
	for s, spans := range [...][]span{textSection: b.texts, idSection: b.ids, rankSection: b.ranks} {
		if len(spans) > 0 {
			out = b.appendValues(out, spans)
		}
		stored.Ends[s] = uint32(len(out))
	}
	if b.hasGaps() {
		out = append(out, spill.Bytes(b.lines)...)
	}
	stored.Ends[lineSection] = uint32(len(out))
	out = append(out, spill.Bytes(b.extents)...)
	b.encoded, stored.Ends[extentSection] = out, uint32(len(out))
	return stored
}

func (b *batch) appendValues(dst []byte, spans []span) []byte {
	var end uint32
	dst = binary.NativeEndian.AppendUint32(dst, end)
	for _, s := range spans {
		end += s.size()
		dst = binary.NativeEndian.AppendUint32(dst, end)
	}
	for _, s := range spans {
		dst = append(dst, b.bytes(s)...)
	}
	return dst
}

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

// copyBlock is the size of the blocks in which a piece holds a file's contents.
const copyBlock = 1 << 20

// A storedCopy reads such contents. Nobody asks it for bytes past their end.
type storedCopy struct {
	piece  *work.Piece
	blocks []int64
}

func (c storedCopy) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && err == nil {
		block, skip := (offset+int64(n))/copyBlock, (offset+int64(n))%copyBlock
		var got int
		got, err = c.piece.ReadAt(p[n:min(len(p), n+copyBlock-int(skip))], c.blocks[block]+skip)
		n += got
	}
	return n, inAccess(err)
}
