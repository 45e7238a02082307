package batch

import (
	"slices"
	"unsafe"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/corpus/source"
)

// inMemory holds the batches of a file in memory, and counts them in a budget.
type inMemory struct {
	budget *source.Budget
	built  *memory.Arena[byte] // these can be as large as the file, and take long to fault in on small pages
}

// NewInMemory returns a file whose batches stay in memory, as its contents do.
func NewInMemory(contents *source.File) *File {
	return &File{File: contents, Holder: inMemory{contents.Budget, new(memory.Arena[byte])}}
}

func (m inMemory) Hold(b *Builder) (*Batch, error) {
	done := b.Batch
	done.Built = m.built.Make(len(b.Built))
	copy(done.Built, b.Built)
	done.Texts = exact(b.Texts)
	done.Contents = exact(b.Contents)
	done.IDs = exact(b.IDs)
	done.Ranks = exact(b.Ranks)
	done.Weights = exact(b.Weights)
	done.Rows = exact(b.Rows)
	done.Extents = done.Texts
	if !slices.Equal(b.Extents, b.Texts) {
		done.Extents = exact(b.Extents)
	}
	done.Lines = nil
	if b.HasGaps() {
		done.Lines = exact(b.Lines)
	}
	return &done, m.budget.Take(done.footprint())
}

func (m inMemory) Forget(b *Batch) { m.budget.Give(b.footprint()) }

// exact returns a copy of s, which is nil if s is empty.
func exact[T any](s []T) []T { return append([]T(nil), s...) }

func (b *Batch) footprint() int {
	const spanBytes, lineBytes = 8, 4
	spans := len(b.Texts) + len(b.Contents) + len(b.IDs) + len(b.Ranks) + len(b.Weights) + len(b.Rows)
	if unsafe.SliceData(b.Extents) != unsafe.SliceData(b.Texts) {
		spans += len(b.Extents)
	}
	return int(unsafe.Sizeof(*b)) + len(b.Built) + spans*spanBytes + len(b.Lines)*lineBytes
}
