// Package memory allocates the large flat arrays that the stages work on.
package memory

import (
	"os"
	"sync"
	"unsafe"
)

const (
	hugePage     = 2 << 20
	leastAdvised = hugePage * 3 / 4
)

// Make is make([]T, n) on huge pages where the system offers them. Faulting in
// small pages costs more than most stages spend on the bytes in them.
func Make[T any](n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if n*size < leastAdvised {
		return make([]T, n)
	}
	// Only whole, aligned huge pages are given, and the spare room is never used.
	s := make([]T, n+2*hugePage/size+2)
	skipped := (bytesBefore(s, hugePage) + size - 1) / size
	advise(s[:skipped+n+hugePage*3/4/size], hugePages)
	return s[skipped : skipped+n : skipped+n]
}

// Touched is Make for an array that is read before it is written. Such a read
// maps a page of zeros, and replacing that later interrupts every other core.
func Touched[T Flat](n int) []T {
	s := Make[T](n)
	clear(s)
	return s
}

// Flat is the element types that hold no pointers, so that their pages can be released.
type Flat interface {
	~uint8 | ~uint32 | ~uint64 | ~[32]uint32
}

// bytesBefore is how far s starts ahead of a boundary.
func bytesBefore[T any](s []T, boundary int) int {
	return int(-uintptr(unsafe.Pointer(&s[0])) % uintptr(boundary))
}

// Release gives the pages of s, which must hold no pointers, back to the system
// at once. The collector would only do so long after the next stage has taken its own.
func Release[T any](s []T) { advise(s, noPages) }

func advise[T any](s []T, advice int) {
	if size, page := len(s)*int(unsafe.Sizeof(*new(T))), os.Getpagesize(); size >= leastAdvised {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size)[bytesBefore(s, page):]
		madvise(bytes[:len(bytes)&^(page-1)], advice)
	}
}

// Resize returns a slice of length n with undefined contents, reusing s if it
// is large enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return Make[T](n + n/8)[:n]
}

// Arena cuts many small slices from a few large arrays, so that they too lie
// on huge pages. It is safe for concurrent use.
type Arena[T Flat] struct {
	mu     sync.Mutex
	free   []T
	given  int
	arrays [][]T
}

// NewArena returns an arena whose first array has n elements.
func NewArena[T Flat](n int) *Arena[T] {
	first := Make[T](n)
	return &Arena[T]{free: first, arrays: [][]T{first}}
}

// Make returns a slice of length n.
func (a *Arena[T]) Make(n int) []T {
	a.mu.Lock()
	defer a.mu.Unlock()
	if n > len(a.free) {
		// Untouched pages cost nothing, so arrays grow fast, up to a bound on what the collector counts.
		a.free = Make[T](max(n, min(4*a.given, 16*hugePage/int(unsafe.Sizeof(*new(T))))))
		a.arrays = append(a.arrays, a.free)
	}
	s := a.free[:n:n]
	a.free = a.free[n:]
	a.given += n
	return s
}

// Reuse ends the use of every slice so far. Those to come have undefined contents.
func (a *Arena[T]) Reuse() {
	if len(a.arrays) > 0 {
		a.arrays = a.arrays[len(a.arrays)-1:]
		a.free = a.arrays[0]
	}
	a.given = len(a.free) / 2 // a next array would be twice as large
}

// Release ends the use of the arena, and of every slice from it.
func (a *Arena[T]) Release() {
	for _, array := range a.arrays {
		Release(array)
	}
	a.free, a.arrays = nil, nil
}
