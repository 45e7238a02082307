package index

import (
	"context"
	"unsafe"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/record"
)

// A state says what part a record has in the search.
type state uint8

const (
	filed   state = iota
	repeat        // has the very bytes of an earlier record, and takes its place if that is removed
	removed       // stays in the tables until they are built again
)

// records holds all that have ever been in the index, in flat arrays. It is a record.Table.
type records struct {
	bytes []byte // only ever appended to, so that texts may point into it
	// bounds has the start of each record's text and of its content, and the end of the last.
	bounds  []int
	states  []state
	keys    [keyKinds][]uint32
	cells   []cellMask
	classes []uint64 // see classOf
}

// copyOf fills in the bytes of a pool, and their keys.
func (r *records) copyOf(ctx context.Context, pool *record.Source) error {
	n := pool.Len()
	r.bounds = withRoom[int](2*n + 1)
	r.states = withRoom[state](n)
	r.cells = withRoom[cellMask](n)
	r.classes = withRoom[uint64](n)
	for kind := range r.keys {
		r.keys[kind] = withRoom[uint32](n)
	}
	err := pool.InRanges(ctx, n, func(_, from, to int) error {
		for i := from; i < to; i++ {
			own := pool.Record(uint32(i))
			r.bounds[2*i+1], r.bounds[2*i+2] = len(own.Text), len(own.Content)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for k := range 2 * n {
		r.bounds[k+1] += r.bounds[k]
	}
	r.bytes = withRoom[byte](r.bounds[2*n])
	return pool.InRanges(ctx, n, func(_, from, to int) error {
		for i := from; i < to; i++ {
			own := pool.Record(uint32(i))
			copy(r.bytes[r.bounds[2*i]:], own.Text)
			copy(r.bytes[r.bounds[2*i+1]:], own.Content)
			r.keys[byBytes][i] = keyOfBytes(own)
		}
		return nil
	})
}

// withRoom spares the first additions a copy of the array. Room that is never touched costs nothing.
func withRoom[T any](n int) []T { return memory.Make[T](n + n/4)[:n] }

// add appends a record that is yet to be described.
func (r *records) add(own record.Record) uint32 {
	r.bytes = append(r.bytes, own.Text...)
	r.bounds = append(r.bounds, len(r.bytes))
	r.bytes = append(r.bytes, own.Content...)
	r.bounds = append(r.bounds, len(r.bytes))
	r.states = append(r.states, filed)
	r.cells = append(r.cells, 0)
	r.classes = append(r.classes, 0)
	for kind := range r.keys {
		r.keys[kind] = append(r.keys[kind], 0)
	}
	return uint32(len(r.states) - 1)
}

func (r *records) describe(i uint32, d *description) {
	// A page that only ever has zeros takes no memory, so none are written.
	if d.cells != 0 {
		r.cells[i] = d.cells
	}
	for kind, key := range d.keys {
		if key != 0 {
			r.keys[kind][i] = key
		}
	}
}

func (r *records) Len() int { return len(r.states) }

func (r *records) Text(i int) string { return r.stretch(2 * i) }

func (r *records) Content(i int) content.Cells { return content.Cells(r.stretch(2*i + 1)) }

func (r *records) stretch(k int) string {
	bytes := r.bytes[r.bounds[k]:r.bounds[k+1]]
	return unsafe.String(unsafe.SliceData(bytes), len(bytes))
}

func (r *records) at(i uint32) record.Record {
	return record.Record{Text: r.Text(int(i)), Content: r.Content(int(i)), InPool: true}
}
