package corpus

import (
	"slices"
	"unsafe"
)

// inMemory holds the batches of a file in memory, and counts them in a budget.
type inMemory struct{ budget *allowance }

// newMemoryFile returns a file whose batches stay in memory, as its contents do.
func newMemoryFile(contents *sourceFile) *file {
	return &file{sourceFile: contents, holder: inMemory{contents.budget}}
}

func (m inMemory) hold(b *builder) (*batch, error) {
	done := b.batch
	done.built = exact(b.built)
	done.texts = exact(b.texts)
	done.contents = exact(b.contents)
	done.ids = exact(b.ids)
	done.ranks = exact(b.ranks)
	done.extents = done.texts
	if !slices.Equal(b.extents, b.texts) {
		done.extents = exact(b.extents)
	}
	done.lines = nil
	if b.hasGaps() {
		done.lines = exact(b.lines)
	}
	return &done, m.budget.take(done.footprint())
}

func (m inMemory) forget(b *batch) { m.budget.give(b.footprint()) }

// exact returns a copy of s, which is nil if s is empty.
func exact[T any](s []T) []T { return append([]T(nil), s...) }

func (b *batch) footprint() int {
	const spanBytes, lineBytes = 8, 4
	spans := len(b.texts) + len(b.contents) + len(b.ids) + len(b.ranks)
	if unsafe.SliceData(b.extents) != unsafe.SliceData(b.texts) {
		spans += len(b.extents)
	}
	return int(unsafe.Sizeof(*b)) + len(b.built) + spans*spanBytes + len(b.lines)*lineBytes
}
