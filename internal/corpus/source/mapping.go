package source

import (
	"bytes"
	"context"
	"runtime/debug"

	"github.com/neardup/neardup/internal/base/parallel"
)

// A task maps a large file, so that the parsers see one slice as they do in
// memory. Mapped pages count as the process's own, so whoever has read some
// releases them. Releasing too many is harmless.

// Release gives back the pages of part, which is a slice of the contents.
func (f *File) Release(part []byte) {
	if f.mapped != nil {
		from := cap(f.mapped) - cap(part)
		f.releaseRange(from, from+len(part))
	}
}

func (f *File) releaseRange(from, to int) {
	// A fault also maps the pages around it, and all of a large folio.
	const around, folio = 64 << 10, 2 << 20
	dropPages(f.mapped[max(from-around, 0)&^(folio-1) : min((to+around)|(folio-1)+1, len(f.mapped))])
}

// A Trail releases the pages behind a scan that may go far. It is nil for contents
// in memory.
type Trail struct {
	file *File
	last int
}

const trailStep = 1 << 20

// TrailFrom starts a trail at an offset of the contents.
func (f *File) TrailFrom(at int) *Trail {
	if f.mapped == nil {
		return nil
	}
	return &Trail{f, at}
}

// Reach says that the scan has got to an offset, forwards or back.
func (t *Trail) Reach(at int) {
	if t != nil && uint(at-t.last) > trailStep {
		t.move(at)
	}
}

func (t *Trail) move(at int) {
	// A scan may have gone back to the start of its record unannounced.
	f := t.file
	f.Release(f.Data[max(min(at, t.last)-f.LongestRecord(), 0):min(max(at, t.last+trailStep), f.Length)])
	t.last = at
}

// Seek returns the next place of a byte, or the end of the contents.
func (t *Trail) Seek(at int, c byte) int {
	for data := t.file.Data; at < len(data); at += trailStep {
		t.Reach(at)
		if i := bytes.IndexByte(data[at:min(at+trailStep, len(data))], c); i >= 0 {
			return at + i
		}
	}
	return t.file.Length
}

// LineEnd is the function of that name, for a line of any length.
func (t *Trail) LineEnd(data []byte, at int) int {
	for ; t != nil && at+trailStep < len(data); at += trailStep {
		t.Reach(at)
		if end := LineEnd(data[:at+trailStep], at); end < at+trailStep {
			return end
		}
	}
	return LineEnd(data, at)
}

// Guard runs code that reads the contents. If those are mapped and the file has
// shrunk, that is an error instead of a crash.
func (f *File) Guard(do func() error) (err error) {
	if f.mapped == nil {
		return do()
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		// Bytes that change under a parser can also make it step out of bounds.
		if r := recover(); r != nil {
			if _, isFault := r.(interface{ Addr() uintptr }); !isFault && f.Unchanged() == nil {
				panic(r)
			}
			err = changedError(f.Path)
		}
	}()
	return do()
}

// InParallel is parallel.Each for tasks that read the contents.
func (f *File) InParallel(ctx context.Context, threads, tasks int, do func(worker, task int) error) error {
	return parallel.Each(ctx, threads, tasks, func(worker, task int) error {
		return f.Guard(func() error { return do(worker, task) })
	})
}
