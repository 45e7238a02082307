package corpus

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/corpus/store"
)

// A Stored is a corpus whose records are in the work folder.
type Stored struct {
	*Corpus
	room    spill.Room
	writing *semaphore.Weighted // the bytes of the room, which the writers share
}

// Open returns the corpus whose records are in the pieces of the tasks that did
// Store. It reads only their indexes, and is valid until the folder is closed.
func (l *Listing) Open(room spill.Room, tasks Tasks) (*Stored, error) {
	room.Bytes, room.Threads = l.roomLeft(room), max(room.Threads, 1)
	entries, err := l.entries(room.Folder, tasks)
	if err != nil {
		return nil, err
	}
	files := make([]*batch.File, len(entries))
	for i := range entries {
		files[i] = entries[i].Open(l.open(i, room.Folder))
	}
	s := &Stored{room: room, writing: semaphore.NewWeighted(int64(room.Bytes))}
	opts := l.Options
	opts.Threads = room.Threads
	s.Corpus = newCorpus(s, files, opts, l.Notes)
	return s, nil
}

// Fetch reads the records of a list that ascends without repeats. It fails with
// ErrTooLarge if their texts and content pass mostBytes, or if several have values
// of --id that do. Besides those, each takes 12 bytes for a text, as many for
// content, and about 40 for an id.
func (s *Stored) Fetch(ctx context.Context, threads int, records []int, mostBytes int, parts Parts) (*Records, error) {
	parts.Content = parts.Content && s.total.ContentBytes > 0
	return store.Fetch(ctx, s.files, threads, records, mostBytes, parts)
}

func (s *Stored) threadsToRead() int {
	each, _ := store.BatchCost(s.files)
	return batch.ThreadsWithin(s.room.Bytes, s.opts.Threads, each)
}

func (s *Stored) startWriting(ctx context.Context, files []*batch.File, packing *source.Compression,
) (int, func(), error) {
	each, batches := store.BatchCost(files)
	for _, f := range files {
		each = max(each, f.WriteBytes)
	}
	var once int64
	if packing != nil {
		each += packing.ThreadBytes
		once = packing.PackBytes
	}
	threads := batch.ThreadsWithin(max(s.room.Bytes-int(once), 1), min(s.opts.Threads, batches), each)
	bytes := min(once+int64(threads)*each, int64(s.room.Bytes))
	if err := s.writing.Acquire(ctx, bytes); err != nil {
		return 0, nil, err
	}
	return threads, func() { s.writing.Release(bytes) }, nil
}
