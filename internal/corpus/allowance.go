package corpus

import (
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/neardup/neardup/internal/memory"
)

// ErrTooLarge says that records take more bytes than the caller has allowed.
var ErrTooLarge = errors.New("the records do not fit the memory")

// An allowance is the keeper of a corpus in memory. It counts what that holds.
type allowance struct {
	most int64 // 0 for no limit
	held atomic.Int64
}

func (a *allowance) take(bytes int) error {
	a.held.Add(int64(bytes))
	return a.afford(nil, 0)
}

func (a *allowance) give(bytes int) { a.held.Add(-int64(bytes)) }

func (a *allowance) afford(_ *file, bytes int64) error {
	if a.most > 0 && a.held.Load()+bytes > a.most {
		return ErrTooLarge
	}
	return nil
}

func (a *allowance) replace(f *file, r io.Reader) error {
	var all blocks
	if err := all.read(r, a); err != nil {
		return err
	}
	if f.pipe == nil || f.converted { // a pipe's own bytes stay with the inputs
		a.give(f.length)
	}
	f.hold(all.join(a))
	f.converted = true
	return nil
}

func (a *allowance) keep(b *builder) (*batch, error) {
	done := b.batch
	done.built, done.texts, done.ids, done.ranks, done.lines = exact(b.built), exact(b.texts), exact(b.ids), exact(b.ranks), nil
	done.contents = exact(b.contents)
	if done.extents = done.texts; !slices.Equal(b.extents, b.texts) {
		done.extents = exact(b.extents)
	}
	if b.hasGaps() {
		done.lines = exact(b.lines)
	}
	return &done, a.take(done.footprint())
}

func (a *allowance) forget(b *batch) { a.give(b.footprint()) }

// exact returns a copy of s, which is nil if s is empty.
func exact[T any](s []T) []T { return append([]T(nil), s...) }

func (b *batch) footprint() int {
	spans := len(b.texts) + len(b.contents) + len(b.ids) + len(b.ranks)
	if unsafe.SliceData(b.extents) != unsafe.SliceData(b.texts) {
		spans += len(b.extents)
	}
	return int(unsafe.Sizeof(*b)) + len(b.built) + spans*spanBytes + len(b.lines)*numberBytes
}

// blocks are what has been read of a stream.
type blocks struct {
	parts [][]byte
	total int
}

// read goes on to the end of r. It loses nothing if the allowance runs out.
func (b *blocks) read(r io.Reader, a *allowance) error {
	for {
		block, ended, err := fill(r, memory.Make[byte](min(max(b.total, 16<<10), 4<<20)))
		b.parts, b.total = append(b.parts, block), b.total+len(block)
		// Each byte is there twice when they are joined.
		if full := a.take(2 * len(block)); err == nil {
			err = inAccess(full)
		}
		if ended || err != nil {
			return err
		}
	}
}

func (b *blocks) join(a *allowance) []byte {
	data := memory.Make[byte](b.total)[:0]
	for _, part := range b.parts {
		data = append(data, part...)
	}
	b.parts = [][]byte{data}
	a.give(b.total)
	return data
}
