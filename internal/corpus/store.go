package corpus

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/work"
)

// A storedFile is a file's entry in the index of a piece.
type storedFile struct {
	Summary summary
	Batches []storedBatch
	Length  int     // of the contents, which are the end of the input unless there is a copy
	Marked  bool    // as in source.File
	Copy    []int64 // where each block of the contents is in the piece
}

// putFile parses a pinned file within so many bytes of room, appends its batches to
// the piece, and returns its entry for the index.
func putFile(ctx context.Context, piece *work.Writer, contents *sourceFile, room int,
	opts Options, parse func(context.Context, *file, Options) error,
) (stored storedFile, err error) {
	s := &pieceWriter{piece: piece, entries: map[*batch]storedBatch{}}
	f := &file{sourceFile: contents, holder: s}
	defer f.close()
	err = f.prepare(ctx, room, opts)
	if err == nil {
		err = f.guard(func() error { return parse(ctx, f, opts) })
	}
	if err == nil {
		stored, err = s.describe(ctx, f)
	}
	if changed := f.unchanged(); changed != nil {
		return stored, changed
	}
	if errors.As(err, new(*fault)) || errors.As(err, new(malformedError)) {
		err = errors.New(err.Error()) // while its line can still be counted
	}
	return stored, err
}

// A pieceWriter holds the batches of one file in a piece.
type pieceWriter struct {
	piece   *work.Writer
	mu      sync.Mutex
	entries map[*batch]storedBatch
}

// hold leaves only the counts of the batch in memory.
func (s *pieceWriter) hold(b *builder) (*batch, error) {
	entry := encode(b)
	at, err := s.piece.Append(b.scratch)
	entry.At = at
	rest := &batch{file: b.file, Counts: b.Counts, lineCount: b.lineCount, firstFault: b.firstFault}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[rest] = entry
	return rest, err
}

// forget leaves the batch in the piece, where nothing points to it.
func (s *pieceWriter) forget(b *batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.entries, b)
}

// describe returns the file's entry in the index. Contents that were unpacked or
// decoded go into the piece too, so that writing need not do that again.
func (s *pieceWriter) describe(ctx context.Context, f *file) (storedFile, error) {
	if around := f.Head + f.Tail; around > f.longestRecord() {
		what := "what stands around the records of " + f.name()
		return storedFile{}, &memory.ShortageError{What: what, Bytes: recordCopies * int64(around)}
	}
	stored := storedFile{Summary: f.summary, Batches: make([]storedBatch, len(f.batches)), Length: f.length, Marked: f.marked}
	for k, b := range f.batches {
		entry := s.entries[b]
		entry.First, entry.LinesBefore = b.first, b.linesBefore
		stored.Batches[k] = entry
	}
	var buf []byte
	for at := 0; f.converted && at < f.length; at += copyBlock {
		block, err := f.bytesAt(at, min(at+copyBlock, f.length), &buf)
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
