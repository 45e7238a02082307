package corpus

import (
	"bytes"
	"context"
	"runtime/debug"

	"github.com/neardup/neardup/internal/parallel"
)

// A task maps a large file, so that the parsers see one slice as they do in
// memory. Mapped pages count as the process's own, so whoever has read some
// releases them. Releasing too many is harmless.

// release gives back the pages of part, which is a slice of the contents.
func (f *sourceFile) release(part []byte) {
	if f.mapped != nil {
		from := cap(f.mapped) - cap(part)
		f.releaseRange(from, from+len(part))
	}
}

func (f *sourceFile) releaseRange(from, to int) {
	// A fault also maps the pages around it, and all of a large folio.
	const around, folio = 64 << 10, 2 << 20
	dropPages(f.mapped[max(from-around, 0)&^(folio-1) : min((to+around)|(folio-1)+1, len(f.mapped))])
}

// A trail releases the pages behind a scan that may go far. It is nil for contents
// in memory.
type trail struct {
	file *sourceFile
	last int
}

const trailStep = 1 << 20

// trailFrom starts a trail at an offset of the contents.
func (f *sourceFile) trailFrom(at int) *trail {
	if f.mapped == nil {
		return nil
	}
	return &trail{f, at}
}

// reach says that the scan has got to an offset, forwards or back.
func (t *trail) reach(at int) {
	if t != nil && uint(at-t.last) > trailStep {
		t.move(at)
	}
}

func (t *trail) move(at int) {
	// A scan may have gone back to the start of its record unannounced.
	f := t.file
	f.release(f.data[max(min(at, t.last)-f.longestRecord(), 0):min(max(at, t.last+trailStep), f.length)])
	t.last = at
}

// seek returns the next place of a byte, or the end of the contents.
func (t *trail) seek(at int, c byte) int {
	for data := t.file.data; at < len(data); at += trailStep {
		t.reach(at)
		if i := bytes.IndexByte(data[at:min(at+trailStep, len(data))], c); i >= 0 {
			return at + i
		}
	}
	return t.file.length
}

// lineEnd is the function of that name, for a line of any length.
func (t *trail) lineEnd(data []byte, at int) int {
	for ; t != nil && at+trailStep < len(data); at += trailStep {
		t.reach(at)
		if end := lineEnd(data[:at+trailStep], at); end < at+trailStep {
			return end
		}
	}
	return lineEnd(data, at)
}

// guard runs code that reads the contents. If those are mapped and the file has
// shrunk, that is an error instead of a crash.
func (f *sourceFile) guard(do func() error) (err error) {
	if f.mapped == nil {
		return do()
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		// Bytes that change under a parser can also make it step out of bounds.
		if r := recover(); r != nil {
			if _, isFault := r.(interface{ Addr() uintptr }); !isFault && f.unchanged() == nil {
				panic(r)
			}
			err = changedError(f.path)
		}
	}()
	return do()
}

// inParallel is parallel.Each for tasks that read the contents.
func (f *sourceFile) inParallel(ctx context.Context, threads, tasks int, do func(worker, task int) error) error {
	return parallel.Each(ctx, threads, tasks, func(worker, task int) error {
		return f.guard(func() error { return do(worker, task) })
	})
}
