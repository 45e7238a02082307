package corpus

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
)

// A keeper holds what is read from a file: in memory, or in the work folder.
type keeper interface {
	// replace makes what r gives the file's contents.
	replace(f *file, r io.Reader) error
	// keep returns what remains of a batch whose slices are about to be reused.
	keep(b *builder) (*batch, error)
	// forget is for a batch that has to be parsed again.
	forget(b *batch)
	// afford fails unless the reading has room for so many more bytes.
	afford(f *file, bytes int64) error
}

// load reads all of the input into memory.
func (f *file) load(ctx context.Context, opts Options, a *allowance) error {
	if f.pipe != nil {
		data, err := f.pipe.readAll(ctx, f.input, opts.Stdin, a)
		f.hold(data)
		return err
	}
	src, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer src.Close()
	// One huge page a task keeps the threads from waiting on each other's faults.
	f.hold(memory.Make[byte](int(f.size())))
	err = parallel.Ranges(ctx, opts.Threads, f.length, 2<<20, func(_, from, to int) error {
		_, err := src.ReadAt(f.data[from:to], int64(from))
		return err
	})
	if errors.Is(err, io.EOF) {
		err = f.changed()
	}
	return err
}

// convert unpacks and decodes the contents.
func (f *file) convert(ctx context.Context, opts Options) error {
	start, err := f.start()
	if err != nil {
		return err
	}
	if c := compressionFor(f.path, start); c != nil {
		if err := f.unpack(ctx, c, start); err != nil {
			return f.damagedAs(c.name, err)
		}
	}
	if !f.format.has(isText) {
		return nil
	}
	return f.decode(ctx, opts.Encoding)
}

func (f *file) unpack(ctx context.Context, c *compression, start []byte) error {
	if err := f.keeper.afford(f, c.unpackBytes(start)); err != nil {
		return inAccess(err)
	}
	r, err := c.unpack(bufio.NewReaderSize(f.reader(), min(f.length, batchBytes)), f.room)
	if err != nil {
		return err
	}
	defer r.Close()
	if f.length == 0 {
		return io.ErrUnexpectedEOF
	}
	err = f.keeper.replace(f, &stream{ctx: ctx, r: r, limit: unpackedLimit(f.length), hasLines: f.format.has(hasLines)})
	if f.room > 0 && f.room < 2*largestWindow && isWindowTooLarge(err) { // of a later frame, which the decoder does not size
		return inAccess(f.keeper.afford(f, 2*int64(f.room)))
	}
	return err
}

// A stream is input of unknown length. It gives up early on input that is over a
// limit, which may have no end.
type stream struct {
	ctx             context.Context
	r               io.Reader
	limit           int64
	hasLines        bool
	total, unbroken int64
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	if s.total, s.unbroken = s.total+int64(n), s.unbroken+int64(n); !s.hasLines || lineEnd(p[:n], 0) < n {
		s.unbroken = 0
	}
	switch {
	case s.ctx.Err() != nil:
		err = s.ctx.Err()
	case s.unbroken > maxRecordBytes:
		err = errLongRecord
	case s.total > s.limit:
		err = errUnpacked
	}
	return n, err
}

// fill is not io.ReadFull, which reports a short last block and a truncated
// archive alike.
func fill(r io.Reader, block []byte) (filled []byte, ended bool, err error) {
	n := 0
	for n < len(block) && err == nil {
		var got int
		got, err = r.Read(block[n:])
		n += got
	}
	if errors.Is(err, io.EOF) {
		return block[:n], true, nil
	}
	return block[:n], false, err
}
