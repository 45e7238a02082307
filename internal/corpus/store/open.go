package store

import (
	"encoding/binary"
	"io"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Locate tells the entry which piece it is from.
func (s *Entry) Locate(piece *work.Piece) {
	s.piece = piece
	for k := range s.Batches {
		s.Batches[k].piece = piece
	}
}

// Open returns the file that Put has parsed, given its pinned contents. The entry must have been located.
func (s *Entry) Open(contents *source.File) *batch.File {
	var converted io.ReaderAt
	if s.Copy != nil {
		converted = storedCopy{s.piece, s.Copy}
	}
	contents.Restore(converted, s.Length, s.Marked)
	f := &batch.File{File: contents, Summary: s.Summary}
	if s.Fault.Line > 0 {
		f.FirstFault = f.NameLine(s.Fault.Line) + ": " + s.Fault.Why
	}
	f.Stored = &inPiece{f, s.Batches}
	return f
}

// inPiece is the batches of a file that has been opened.
type inPiece struct {
	file    *batch.File
	entries []batchEntry
}

// pieceOf is for the files that Entry.Open has returned.
func pieceOf(f *batch.File) *inPiece { return f.Stored.(*inPiece) }

func (p *inPiece) Count() int { return len(p.entries) }

func (p *inPiece) First(k int) int { return p.entries[k].First }

func (p *inPiece) Load(b *batch.Batch, k int, wanted []batch.Section) (err error) {
	entry := &p.entries[k]
	b.File = p.file
	b.First = p.file.First + entry.First
	b.Offset = entry.Offset
	b.LinesBefore = entry.LinesBefore
	b.Records = int(entry.Records)
	b.Built = b.Built[:0]
	for _, s := range wanted {
		switch s {
		case batch.TextSection:
			b.Texts, err = p.loadValues(b, b.Texts, entry, s)
		case batch.IDSection:
			b.IDs, err = p.loadValues(b, b.IDs, entry, s)
		case batch.RankSection:
			b.Ranks, err = p.loadValues(b, b.Ranks, entry, s)
		case batch.WeightSection:
			b.Weights, err = p.loadValues(b, b.Weights, entry, s)
		case batch.RowSection:
			b.Rows, err = p.loadValues(b, b.Rows, entry, s)
		case batch.LineSection:
			b.Lines, err = loadSection(b.Lines, entry, s)
		case batch.ExtentSection:
			b.Extents, err = loadSection(b.Extents, entry, s)
		case batch.RawSection:
			b.Raw, err = p.file.BytesAt(entry.Offset, entry.Offset+int(entry.Size), &b.Raw)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func loadSection[T any](dst []T, entry *batchEntry, s batch.Section) ([]T, error) {
	at, size := entry.section(s)
	if size == 0 {
		return nil, nil
	}
	dst = source.Resized(dst, size/spill.SizeOf[T]())
	return dst, spill.Read(dst, entry.piece, at)
}

// loadValues adds a section with offsets to the batch's built bytes, and returns the spans of its values.
func (p *inPiece) loadValues(b *batch.Batch, spans []batch.Span, entry *batchEntry, s batch.Section,
) ([]batch.Span, error) {
	at, size := entry.section(s)
	if size == 0 {
		return nil, nil
	}
	start := len(b.Built)
	b.Built = append(b.Built, make([]byte, size)...)
	offsets := b.Built[start:]
	if err := spill.Read(offsets, entry.piece, at); err != nil {
		return nil, err
	}
	base := uint32(start + (b.Records+1)*numberBytes)
	spans = source.Resized(spans, b.Records)
	for i := range spans {
		from := binary.NativeEndian.Uint32(offsets[i*numberBytes:])
		to := binary.NativeEndian.Uint32(offsets[(i+1)*numberBytes:])
		spans[i] = batch.Span{From: base + from + batch.InBuilt, To: base + to}
	}
	return spans, nil
}

// BatchCost returns what a thread takes that goes through stored files batch by
// batch, and how many batches they have.
func BatchCost(files []*batch.File) (bytes int64, batches int) {
	largest := 0
	for _, f := range files {
		entries := pieceOf(f).entries
		batches += len(entries)
		largest = max(largest, f.Head+f.Tail)
		for k := range entries {
			largest = max(largest, int(entries[k].Size), int(entries[k].Ends[batch.ExtentSection]))
		}
	}
	return source.RecordCopies * int64(largest), batches
}
