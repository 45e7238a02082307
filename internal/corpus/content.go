package corpus

import (
	"bytes"
	"errors"
	"io"
)

// This file reads a file's contents wherever they lie: in memory, in the input
// itself or in the work folder.

// hold makes data, which is in memory, the file's contents.
func (f *file) hold(data []byte) {
	f.data, f.source, f.length = data, bytes.NewReader(data), len(data)
}

// skip leaves out the first n bytes.
func (f *file) skip(n int) {
	if f.length -= n; f.data != nil {
		f.data = f.data[n:]
	}
	f.source = io.NewSectionReader(f.source, int64(n), int64(f.length))
}

// bytesAt returns a view of the contents if they are in memory, or else a copy in buf.
func (f *file) bytesAt(from, to int, buf *[]byte) ([]byte, error) {
	if from == to || f.data != nil && f.mapping == nil {
		return f.data[min(from, len(f.data)):min(to, len(f.data))], nil
	}
	*buf = resized(*buf, to-from)
	_, err := f.source.ReadAt(*buf, int64(from))
	return *buf, err
}

// resized returns a slice of length n with undefined contents, in s if it fits.
func resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+min(cap(s), n/8))
}

// start returns enough of the contents to tell their compression or encoding.
func (f *file) start() ([]byte, error) { return f.bytesAt(0, min(f.length, 32), new([]byte)) }

func (f *file) reader() *io.SectionReader { return io.NewSectionReader(f.source, 0, int64(f.length)) }

// windows visits the contents up to an offset. Each window repeats the last few
// bytes of the one before.
func (f *file) windows(to, overlap int, visit func(at int, window []byte)) error {
	var buf []byte
	for at := 0; at < to; at += batchBytes {
		window, err := f.bytesAt(at, min(at+batchBytes+overlap, to), &buf)
		if err != nil {
			return err
		}
		visit(at, window)
	}
	return nil
}

// count returns how often a pattern that cannot overlap itself occurs, and where first.
func (f *file) count(pattern []byte) (n, first int, err error) {
	err = f.windows(f.length, len(pattern)-1, func(at int, window []byte) {
		found := bytes.Count(window, pattern)
		if n == 0 && found > 0 {
			first = at + bytes.Index(window, pattern)
		}
		n += found
	})
	return n, first, err
}

// lineAt returns the line of an offset, from 1.
func (f *file) lineAt(offset int) (int, error) {
	line := 1
	err := f.windows(offset, 1, func(_ int, window []byte) {
		line += countBreaks(window) - countBreaks(window[min(len(window), batchBytes):])
	})
	return line, err
}

// An accessError is a failure to get at the contents or to put them somewhere,
// as opposed to damage in them.
type accessError struct{ error }

func (e accessError) Unwrap() error { return e.error }

func inAccess(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return accessError{err}
}

// holdAll brings the contents into memory.
func (f *file) holdAll() error {
	data, err := f.bytesAt(0, f.length, new([]byte))
	f.hold(data)
	return err
}
