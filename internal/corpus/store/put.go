package store

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// An Entry is a file's entry in the index of a piece.
type Entry struct {
	Summary batch.Summary
	Batches []batchEntry
	Lines   int // in the batches
	Fault   batch.PortionFault
	Length  int     // of the contents, which are the end of the input unless there is a copy
	Marked  bool    // as in source.File
	Copy    []int64 // where each block of the contents is in the piece

	piece *work.Piece // see Locate
}

// Put parses a portion of a pinned file within so many bytes of room, appends its batches to
// the piece, and returns its entry for the index.
func Put(ctx context.Context, piece *work.Writer, contents *source.File, portion batch.Portion, room int,
	opts reading.Options, parse func(context.Context, *batch.File, reading.Options) error,
) (stored Entry, err error) {
	s := &pieceWriter{piece: piece, entries: map[*batch.Batch]batchEntry{}}
	f := &batch.File{File: contents, Holder: s, Portion: portion}
	defer f.Close()
	err = f.Prepare(ctx, room, opts)
	if err == nil {
		err = f.Guard(func() error { return parse(ctx, f, opts) })
	}
	if err == nil {
		stored, err = s.describe(ctx, f)
	}
	if changed := f.Unchanged(); changed != nil {
		return stored, changed
	}
	isFault := errors.As(err, new(*batch.Fault)) || errors.As(err, new(batch.MalformedError))
	if isFault && portion.IsWhole() { // that of a portion is never shown
		err = errors.New(err.Error()) // while its line can still be counted
	}
	return stored, err
}

// A pieceWriter holds the batches of one file in a piece.
type pieceWriter struct {
	piece   *work.Writer
	mu      sync.Mutex
	entries map[*batch.Batch]batchEntry
}

// Hold leaves only the counts of the batch in memory.
func (s *pieceWriter) Hold(b *batch.Builder) (*batch.Batch, error) {
	if err := b.File.NeedsWhole(); err != nil && !b.File.ByLines {
		return nil, err
	}
	entry := encode(b)
	at, err := s.piece.Append(b.Scratch)
	entry.At = at
	rest := &batch.Batch{File: b.File, Counts: b.Counts, LineCount: b.LineCount, FirstFault: b.FirstFault}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[rest] = entry
	return rest, err
}

// Forget leaves the batch in the piece, where nothing points to it.
func (s *pieceWriter) Forget(b *batch.Batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.entries, b)
}

// describe returns the file's entry in the index. Contents that were unpacked or
// decoded go into the piece too, so that writing need not do that again.
func (s *pieceWriter) describe(ctx context.Context, f *batch.File) (Entry, error) {
	if around := f.Head + f.Tail; around > f.LongestRecord() {
		what := "what stands around the records of " + f.Name()
		return Entry{}, &memory.ShortageError{What: what, Bytes: source.RecordCopies * int64(around)}
	}
	stored := Entry{Summary: f.Summary, Batches: make([]batchEntry, len(f.Batches)), Length: f.Length, Marked: f.Marked}
	stored.Fault = f.PortionFault
	for k, b := range f.Batches {
		entry := s.entries[b]
		entry.First, entry.LinesBefore = b.First, b.LinesBefore
		stored.Batches[k] = entry
		stored.Lines += b.LineCount
	}
	var buf []byte
	for at := 0; f.Converted && at < f.Length; at += copyBlock {
		block, err := f.BytesAt(at, min(at+copyBlock, f.Length), &buf)
		if err != nil {
			return stored, err
		}
		offset, err := s.piece.Append(block)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return stored, err
		}
		stored.Copy = append(stored.Copy, offset)
	}
	return stored, nil
}
