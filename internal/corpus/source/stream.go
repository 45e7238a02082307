package source

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/neardup/neardup/internal/base/memory"
)

// A stream is input of unknown length. It gives up early on input that is over a
// limit, which may have no end.
type stream struct {
	ctx             context.Context
	r               io.Reader
	limit           int64
	input           Input // if its format has lines, their length is limited
	total, unbroken int64
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	s.total += int64(n)
	s.unbroken += int64(n)
	if !s.input.Kind.HasLines || LineEnd(p[:n], 0) < n {
		s.unbroken = 0
	}
	switch {
	case s.ctx.Err() != nil:
		err = s.ctx.Err()
	case s.unbroken > MaxRecordBytes:
		err = s.input.WithAdvice(ErrLongRecord)
	case s.total > s.limit:
		err = ErrUnpacked
	}
	return n, err
}

// buffered reads the contents from their start, for a decoder that takes little at a time.
func (f *File) buffered() *bufio.Reader {
	const least = 64 // for peeking at a header
	return bufio.NewReaderSize(f.Reader(), min(max(f.Length, least), windowBytes))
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

// chunks are what has been read of a stream.
type chunks struct {
	parts [][]byte
	total int
}

// read goes on to the end of r. It loses nothing if the budget runs out.
func (b *chunks) read(r io.Reader, a *Budget) error {
	for {
		block, ended, err := fill(r, memory.Make[byte](min(max(b.total, 16<<10), 4<<20)))
		b.parts = append(b.parts, block)
		b.total += len(block)
		// Each byte is there twice when they are joined.
		full := a.Take(2 * len(block))
		if err == nil {
			err = AsAccessError(full)
		}
		if ended || err != nil {
			return err
		}
	}
}

func (b *chunks) join(a *Budget) []byte {
	data := memory.Make[byte](b.total)[:0]
	for _, part := range b.parts {
		data = append(data, part...)
	}
	b.parts = [][]byte{data}
	a.Give(b.total)
	return data
}
