package spill

import (
	"cmp"
	"io"
	"math"
	"sort"
)

// Extent is where in a file some entries stand in a row.
type Extent struct {
	Offset int64
	Count  int
}

// Run is sorted entries in a file.
type Run[V any] struct {
	File io.ReaderAt
	Extent
}

// Slice returns the entries from one index up to another.
func (r Run[V]) Slice(from, to int) Run[V] {
	return Run[V]{r.File, Extent{r.Offset + int64(from*SizeOf[Entry[V]]()), to - from}}
}

// Between returns the entries with a key of at least from and below to.
func (r Run[V]) Between(from, to uint64) (_ Run[V], err error) {
	if from == 0 && to == math.MaxUint64 {
		return r, nil
	}
	var probe [1]Entry[V]
	first := func(key uint64) int {
		return sort.Search(r.Count, func(i int) bool {
			err = cmp.Or(err, Read(probe[:], r.File, r.Slice(i, i).Offset))
			return probe[0].Key >= key
		})
	}
	start, end := first(from), first(to)
	return r.Slice(start, max(start, end)), err
}

// Cursor reads several runs as one. Of entries that tie, it gives one. After an
// error it is at its end.
type Cursor[V any] struct {
	heap []*source[V]
	err  error
}

type source[V any] struct {
	unread           Run[V]
	buffer, buffered []Entry[V]
}

// Merge returns a cursor whose buffers take about so many bytes.
func Merge[V any](bytes int, runs []Run[V]) *Cursor[V] {
	const leastBuffer, mostBuffer = 4 << 10, 128 << 10
	c, each := new(Cursor[V]), min(max(bytes/max(len(runs), 1), leastBuffer), mostBuffer)/SizeOf[Entry[V]]()
	for _, run := range runs {
		c.add(&source[V]{unread: run, buffer: make([]Entry[V], min(each, run.Count))})
	}
	return c
}

func (c *Cursor[V]) add(s *source[V]) {
	if c.err != nil || len(s.buffered) == 0 && !c.refill(s) {
		return
	}
	c.heap = append(c.heap, s)
	for at := len(c.heap) - 1; at > 0 && s.buffered[0].before(&c.heap[(at-1)/2].buffered[0]); at = (at - 1) / 2 {
		c.heap[at], c.heap[(at-1)/2] = c.heap[(at-1)/2], s
	}
}

func (c *Cursor[V]) refill(s *source[V]) bool {
	if s.unread.Count == 0 {
		return false
	}
	s.buffered = s.buffer[:min(len(s.buffer), s.unread.Count)]
	c.err = Read(s.buffered, s.unread.File, s.unread.Offset)
	s.unread = s.unread.Slice(len(s.buffered), s.unread.Count)
	return c.err == nil
}

// More reports whether there is an entry for Peek and Next.
func (c *Cursor[V]) More() bool { return c.err == nil && len(c.heap) > 0 }

// At reports whether the next entry has this key.
func (c *Cursor[V]) At(key uint64) bool { return c.More() && c.Peek().Key == key }

// Peek returns the next entry, valid until the cursor moves.
func (c *Cursor[V]) Peek() *Entry[V] { return &c.heap[0].buffered[0] }

// Next returns the next entry and moves on.
func (c *Cursor[V]) Next() Entry[V] {
	e := *c.Peek()
	for c.step(); c.More() && c.Peek().ties(&e); {
		c.step()
	}
	return e
}

// Take fills the capacity of buf with the next entries, as far as they go.
func (c *Cursor[V]) Take(buf []Entry[V]) []Entry[V] {
	buf = buf[:0]
	for len(buf) < cap(buf) && c.More() {
		buf = append(buf, c.Next())
	}
	return buf
}

// Err returns the error that ended the cursor early.
func (c *Cursor[V]) Err() error { return c.err }

func (c *Cursor[V]) step() {
	heap, s := c.heap, c.heap[0]
	s.buffered = s.buffered[1:]
	if len(s.buffered) == 0 && !c.refill(s) {
		s, heap = heap[len(heap)-1], heap[:len(heap)-1]
		c.heap = heap
		if len(heap) == 0 {
			return
		}
	}
	at, head := 0, &s.buffered[0]
	for child := 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && heap[child+1].buffered[0].before(&heap[child].buffered[0]) {
			child++
		}
		if !heap[child].buffered[0].before(head) {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at] = s
}
