package spill

import (
	"errors"
	"io"

	"github.com/neardup/neardup/internal/base/work"
)

const pageElements = 512

// Array is an endless array of zero values, for one goroutine. It keeps in a file
// the pages that do not fit its room. T must hold no pointers.
type Array[T any] struct {
	folder  *work.Folder
	scratch *work.Scratch
	cache   []*page[T] // by page number, modulo its length
	err     error
}

type page[T any] struct {
	number   int
	dirty    bool
	elements [pageElements]T
}

// NewArray returns an Array, which the caller must Clear in the end.
func NewArray[T any](room Room) *Array[T] {
	const pointerSize = 8
	return &Array[T]{
		folder: room.Folder,
		cache:  make([]*page[T], min(room.Bytes/(SizeOf[page[T]]()+pointerSize)+1, 1<<20)),
	}
}

// Get returns element i, which is not to be trusted once Err is not nil.
func (a *Array[T]) Get(i int) T { return a.page(i).elements[i%pageElements] }

// Set replaces element i.
func (a *Array[T]) Set(i int, value T) {
	p := a.page(i)
	p.elements[i%pageElements], p.dirty = value, true
}

// Err returns the first error of the file.
func (a *Array[T]) Err() error { return a.err }

// Clear makes all elements zero again, and frees the disk.
func (a *Array[T]) Clear() {
	clear(a.cache)
	if a.scratch != nil {
		a.scratch.Close()
		a.scratch = nil
	}
}

func (a *Array[T]) page(i int) *page[T] {
	number := i / pageElements
	p := &a.cache[number%len(a.cache)]
	if *p == nil {
		*p = &page[T]{number: number}
	} else if (*p).number != number && a.err == nil {
		a.err = a.replace(*p, number)
	}
	return *p
}

func (a *Array[T]) replace(p *page[T], number int) (err error) {
	bytes := Bytes(p.elements[:])
	if p.dirty && a.scratch == nil {
		a.scratch, err = a.folder.Scratch()
	}
	if p.dirty && err == nil {
		_, err = a.scratch.WriteAt(bytes, int64(p.number*len(bytes)))
	}
	*p = (page[T]{number: number})
	if a.scratch != nil && err == nil {
		_, err = a.scratch.ReadAt(bytes, int64(number*len(bytes)))
		if errors.Is(err, io.EOF) {
			return nil
		}
	}
	return err
}
