package corpus

import (
	"bufio"
	"context"
	"errors"
	"io"
)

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

// buffered reads the contents from their start, for a decoder that takes little at a time.
func (f *file) buffered() *bufio.Reader {
	const least = 64 // for peeking at a header
	return bufio.NewReaderSize(f.reader(), min(max(f.length, least), batchBytes))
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
