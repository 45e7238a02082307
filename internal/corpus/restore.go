package corpus

import (
	"encoding/binary"
	"io"

	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/work"
)

// open returns the file that putFile has parsed, given its pinned contents and the piece.
func (s *storedFile) open(contents *sourceFile, piece *work.Piece) *file {
	var converted io.ReaderAt
	if s.Copy != nil {
		converted = storedCopy{piece, s.Copy}
	}
	contents.restore(converted, s.Length, s.Marked)
	f := &file{sourceFile: contents, summary: s.Summary}
	f.stored = &inPiece{f, piece, s.Batches}
	return f
}

// inPiece is the batches of a file that has been opened.
type inPiece struct {
	file    *file
	piece   *work.Piece
	entries []storedBatch
}

// pieceOf is for the files that open has returned.
func pieceOf(f *file) *inPiece { return f.stored.(*inPiece) }

func (p *inPiece) count() int { return len(p.entries) }

func (p *inPiece) first(k int) int { return p.entries[k].First }

func (p *inPiece) load(b *batch, k int, wanted []section) (err error) {
	entry := &p.entries[k]
	b.file = p.file
	b.first = p.file.first + entry.First
	b.offset = entry.Offset
	b.linesBefore = entry.LinesBefore
	b.Records = int(entry.Records)
	b.built = b.built[:0]
	for _, s := range wanted {
		switch s {
		case idSection:
			b.ids, err = loadValues(b, b.ids, p.piece, entry, s)
		case rankSection:
			b.ranks, err = loadValues(b, b.ranks, p.piece, entry, s)
		case lineSection:
			b.lines, err = loadSection(b.lines, p.piece, entry, s)
		case extentSection:
			b.extents, err = loadSection(b.extents, p.piece, entry, s)
		case rawSection:
			b.raw, err = p.file.bytesAt(entry.Offset, entry.Offset+int(entry.Size), &b.raw)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func loadSection[T any](dst []T, piece *work.Piece, entry *storedBatch, s section) ([]T, error) {
	at, size := entry.section(s)
	if size == 0 {
		return nil, nil
	}
	dst = resized(dst, size/spill.SizeOf[T]())
	return dst, spill.Read(dst, piece, at)
}

// loadValues adds a section with offsets to the batch's built bytes, and returns the spans of its values.
func loadValues(b *batch, spans []span, piece *work.Piece, entry *storedBatch, s section) ([]span, error) {
	at, size := entry.section(s)
	if size == 0 {
		return nil, nil
	}
	start := len(b.built)
	b.built = append(b.built, make([]byte, size)...)
	offsets := b.built[start:]
	if err := spill.Read(offsets, piece, at); err != nil {
		return nil, err
	}
	base := uint32(start + (b.Records+1)*numberBytes)
	spans = resized(spans, b.Records)
	for i := range spans {
		from := binary.NativeEndian.Uint32(offsets[i*numberBytes:])
		to := binary.NativeEndian.Uint32(offsets[(i+1)*numberBytes:])
		spans[i] = span{base + from + inBuilt, base + to}
	}
	return spans, nil
}

// batchCost returns what a thread takes that goes through stored files batch by
// batch, and how many batches they have.
func batchCost(files []*file) (bytes int64, batches int) {
	largest := 0
	for _, f := range files {
		entries := pieceOf(f).entries
		batches += len(entries)
		largest = max(largest, f.Head+f.Tail)
		for k := range entries {
			largest = max(largest, int(entries[k].Size), int(entries[k].Ends[extentSection]))
		}
	}
	return recordCopies * int64(largest), batches
}
