package spill

import "context"

// A Feed is a Sorter for one goroutine, which takes its entries one at a time.
type Feed[V any] struct {
	ctx     context.Context
	sorter  *Sorter[V]
	pending []Entry[V]
	err     error
}

// NewFeed returns an empty Feed, which the caller must Close.
func NewFeed[V any](ctx context.Context, room Room) *Feed[V] {
	return &Feed[V]{ctx: ctx, sorter: NewSorter[V](room)}
}

// Add leaves its error to Sorted.
func (f *Feed[V]) Add(key, sub uint64, value V) {
	f.pending = append(f.pending, Entry[V]{Key: key, Sub: sub, Value: value})
	if len(f.pending) == 1<<10 {
		f.flush()
	}
}

func (f *Feed[V]) flush() {
	if f.err == nil {
		f.err = f.sorter.Add(f.ctx, f.pending...)
	}
	f.pending = f.pending[:0]
}

// Sorted ends the adding. The cursor is valid until Close.
func (f *Feed[V]) Sorted() (*Cursor[V], error) {
	f.flush()
	if f.err != nil {
		return nil, f.err
	}
	return f.sorter.Sorted(f.ctx)
}

// Close frees the memory and the disk.
func (f *Feed[V]) Close() { f.sorter.Close() }
