package spill

import (
	"context"
	"sync"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/work"
)

// Room is what a task may use.
type Room struct {
	Folder  *work.Folder
	Bytes   int // of live memory
	Threads int
}

// Share returns the room with only one nth of its memory.
func (r Room) Share(share memory.Share) Room {
	r.Bytes = share.Of(r.Bytes)
	return r
}

// Sorter sorts any number of entries within its room. Of those that tie, it keeps one.
type Sorter[V any] struct {
	room Room

	mu             sync.Mutex
	entries, spare []Entry[V]
	scratch        *work.Scratch
	runs           []Run[V]
	end            int64
}

// NewSorter returns an empty Sorter, which the caller must Close.
func NewSorter[V any](room Room) *Sorter[V] { return &Sorter[V]{room: room} }

// Add may be called from many goroutines.
func (s *Sorter[V]) Add(ctx context.Context, entries ...Entry[V]) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	most := max(s.room.Bytes/2/SizeOf[Entry[V]](), 16)
	for len(entries) > 0 {
		if full := len(s.entries) == cap(s.entries); full && len(s.entries) < most {
			s.grow(most)
		} else if full {
			if err := s.sort(ctx); err != nil {
				return err
			}
			if len(s.entries) > most/3 {
				if err := s.spill(); err != nil {
					return err
				}
			}
		}
		n := min(len(entries), cap(s.entries)-len(s.entries))
		s.entries, entries = append(s.entries, entries[:n]...), entries[n:]
	}
	return nil
}

// grow takes large steps at first, which leave little garbage. Later ones would waste
// too much, since memory that the collector hands out again is touched all over.
func (s *Sorter[V]) grow(most int) {
	const largeStep = 16 << 20 // bytes
	earlier := s.entries
	size := max(min(16*len(earlier), largeStep/SizeOf[Entry[V]]()), 2*len(earlier), 1<<12)
	s.entries = memory.Make[Entry[V]](min(size, most))[:0]
	s.entries = append(s.entries, earlier...)
	memory.Release(earlier)
}

func (s *Sorter[V]) sort(ctx context.Context) error {
	if len(s.entries) == 0 {
		return nil
	}
	if len(s.spare) < len(s.entries) {
		s.spare = memory.Make[Entry[V]](len(s.entries))
	}
	sorted := s.spare[:len(s.entries)]
	if err := sortInto(ctx, s.room.Threads, sorted, s.entries); err != nil {
		return err
	}
	s.entries = append(s.entries[:0], sorted[0])
	for i := 1; i < len(sorted); i++ {
		if !sorted[i].ties(&sorted[i-1]) {
			s.entries = append(s.entries, sorted[i])
		}
	}
	return nil
}

func (s *Sorter[V]) spill() (err error) {
	if s.scratch == nil {
		s.scratch, err = s.room.Folder.Scratch()
		if err != nil {
			return err
		}
	}
	n, err := s.scratch.WriteAt(Bytes(s.entries), s.end)
	s.runs = append(s.runs, Run[V]{s.scratch, Extent{s.end, len(s.entries)}})
	s.entries, s.end = s.entries[:0], s.end+int64(n)
	return err
}

// Sorted ends the adding. The cursor is valid until Close.
func (s *Sorter[V]) Sorted(ctx context.Context) (*Cursor[V], error) {
	if err := s.sort(ctx); err != nil {
		return nil, err
	}
	s.spare = nil
	c := Merge(s.room.Bytes/2, s.runs)
	c.add(&source[V]{buffered: s.entries})
	return c, nil
}

// Save ends the adding, and appends the entries to a piece as one run.
func (s *Sorter[V]) Save(ctx context.Context, w *work.Writer) (Extent, error) {
	if len(s.runs) == 0 {
		if err := s.sort(ctx); err != nil {
			return Extent{}, err
		}
		offset, err := w.Append(Bytes(s.entries))
		return Extent{offset, len(s.entries)}, err
	}
	c, err := s.Sorted(ctx)
	if err != nil {
		return Extent{}, err
	}
	run, batch := Extent{Offset: w.Size()}, make([]Entry[V], 0, 1<<10)
	for c.More() && err == nil {
		batch = c.Take(batch)
		run.Count += len(batch)
		_, err = w.Append(Bytes(batch))
		if err == nil {
			err = ctx.Err()
		}
	}
	if err == nil {
		err = c.Err()
	}
	return run, err
}

// Close frees the memory and the disk.
func (s *Sorter[V]) Close() {
	s.entries, s.spare = nil, nil
	if s.scratch != nil {
		s.scratch.Close()
	}
}
