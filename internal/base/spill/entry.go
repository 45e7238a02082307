// Package spill has what stands in for slices once they outgrow memory: a sort
// that merges runs from disk, and an array in a file.
package spill

import (
	"io"
	"unsafe"
)

// Entry is ordered by Key, then Sub. V must hold no pointers.
type Entry[V any] struct {
	Value    V
	Key, Sub uint64
}

// Bare is an Entry without a value.
type Bare = Entry[struct{}]

func (e *Entry[V]) before(o *Entry[V]) bool {
	return e.Key < o.Key || e.Key == o.Key && e.Sub < o.Sub
}

func (e *Entry[V]) ties(o *Entry[V]) bool { return e.Key == o.Key && e.Sub == o.Sub }

// SizeOf is the bytes that one T takes.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// Bytes returns the memory of s, whose elements must hold no pointers.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*SizeOf[T]())
}

// Read fills dst from what Bytes gave.
func Read[T any](dst []T, from io.ReaderAt, offset int64) error {
	_, err := from.ReadAt(Bytes(dst), offset)
	return err
}
