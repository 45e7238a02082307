package corpus

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/parallel"
)

// load fills in the file's data: read, unpacked and decoded.
func (f *file) load(ctx context.Context, opts Options) (err error) {
	if f.data, err = f.fetch(ctx, opts); err != nil {
		return unreadable(f.path, err)
	}
	if compression := compressionFor(f.path, f.data); compression != nil {
		if f.data, err = f.unpack(ctx, compression); err != nil {
			return err
		}
	}
	if !f.format.has(isText) {
		return nil
	}
	return f.decode(opts.Encoding)
}

func (f *file) fetch(ctx context.Context, opts Options) ([]byte, error) {
	if f.path == stdio {
		if opts.Stdin == nil {
			opts.Stdin = os.Stdin
		}
		return f.drain(ctx, opts.Stdin, math.MaxInt64)
	}
	src, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	if f.size() == 0 { // a pipe or device, if not an empty file
		return f.drain(ctx, src, math.MaxInt64)
	}
	// The file is read rather than mapped, because a mapped file
	// that shrinks would crash the process. One huge page a task keeps the
	// threads from waiting on each other's faults.
	data := memory.Make[byte](int(f.size()))
	err = parallel.Ranges(ctx, opts.Threads, len(data), 2<<20, func(_, from, to int) error {
		_, err := src.ReadAt(data[from:to], int64(from))
		return err
	})
	if errors.Is(err, io.EOF) {
		err = f.changed()
	}
	return data, err
}

func (f *file) unpack(ctx context.Context, c *compression) ([]byte, error) {
	var data []byte
	r, err := c.unpack(bytes.NewReader(f.data))
	if err == nil {
		defer r.Close()
		data, err = f.drain(ctx, r, unpackedLimit(len(f.data)))
	}
	if err == nil && len(f.data) == 0 {
		err = io.ErrUnexpectedEOF
	}
	return data, f.damagedAs(c.name, err)
}

// drain reads a stream of unknown length. It gives up early on one that is
// over a limit, which may have no end.
func (f *file) drain(ctx context.Context, r io.Reader, limit int64) ([]byte, error) {
	var (
		blocks          [][]byte
		total, unbroken int
	)
	for ended := false; !ended; {
		block := memory.Make[byte](min(max(total, 16<<10), 4<<20))
		n := 0
		// Not io.ReadFull, which reports a short last block and a truncated
		// archive alike.
		for n < len(block) && !ended {
			got, err := r.Read(block[n:])
			n += got
			if ended = errors.Is(err, io.EOF); err != nil && !ended {
				return nil, err
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		blocks, total = append(blocks, block[:n]), total+n
		if unbroken += n; bytes.IndexByte(block, '\n') >= 0 || bytes.IndexByte(block, '\r') >= 0 {
			unbroken = 0
		}
		if unbroken > maxRecordBytes && f.format.has(hasLines) {
			return nil, errLongRecord
		}
		if int64(total) > limit {
			return nil, errUnpacked
		}
	}
	data := memory.Make[byte](total)[:0]
	for _, block := range blocks {
		data = append(data, block...)
	}
	return data, nil
}
