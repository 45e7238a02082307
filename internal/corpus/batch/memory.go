package batch

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/corpus/source"
)

// inMemory holds the batches of a file in memory, and counts them in a budget.
type inMemory struct {
	budget *source.Budget
	// The built bytes can be as many as the file has, and take long to fault in on small pages.
	// They are freed only together, once no batch is left.
	mu                  sync.Mutex
	built               *memory.Arena[byte]
	batches, builtBytes int
}

// NewInMemory returns a file whose batches stay in memory, as its contents do.
func NewInMemory(contents *source.File) *File {
	return &File{File: contents, Holder: &inMemory{budget: contents.Budget, built: new(memory.Arena[byte])}}
}

func (m *inMemory) Hold(b *Builder) (*Batch, error) {
	done := b.Batch
	done.Built = m.makeBuilt(len(b.Built))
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

func (m *inMemory) makeBuilt(bytes int) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.batches++
	m.builtBytes += bytes
	return m.built.Make(bytes)
}

func (m *inMemory) Forget(b *Batch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.budget.Give(b.footprint() - len(b.Built))
	m.batches--
	if m.batches == 0 {
		m.budget.Give(m.builtBytes)
		m.built, m.builtBytes = new(memory.Arena[byte]), 0
	}
}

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
