package publish

import (
	"cmp"
	"io"
	"os"
)

// This file lets another process, which may be on another machine, write an output.

// Reserve makes the empty temporary of the file at path, for Fill, and returns its absolute name.
// Accept must follow.
func (s *Set) Reserve(path string) (temporary string, err error) {
	o := s.byPath[path]
	f, err := s.createTemporary(o)
	if err == nil {
		err = o.failure(f.Close())
	}
	if err != nil {
		return "", s.fail(err)
	}
	return o.temporary, nil
}

// Fill writes and syncs a reserved temporary, and returns its size. It never makes or shortens
// a file, so attempts that write the same bytes may overlap, and a late one leaves nothing behind.
func Fill(temporary string, fill func(io.Writer) error) (size int64, err error) {
	f, err := os.OpenFile(temporary, os.O_WRONLY, 0)
	if err != nil {
		return 0, err
	}
	w := withWriteBack(f)
	fillErr := fill(w)
	size, err = f.Seek(0, io.SeekCurrent)
	return size, cmp.Or(fillErr, err, w.Sync(), w.Close())
}

// Accept stands in for Write if Fill has written the temporary of path, and this machine sees as many bytes
// in it. Otherwise the output is yet to be written. A negative size says that Fill has failed.
func (s *Set) Accept(path string, size int64) error {
	o := s.byPath[path]
	return s.unlessStopped(func() error {
		o.filling, o.complete = nil, size >= 0 && sizeOf(o.temporary) == size
		if !o.complete {
			s.discard(&o.temporary)
		}
		return nil
	})
}

// IsWritten reports whether the output at path needs no Write.
func (s *Set) IsWritten(path string) bool { return s.byPath[path].complete }

// sizeOf opens the file, since a network disk may otherwise answer from its cache. It returns -1 if it cannot.
func sizeOf(name string) int64 {
	f, err := os.Open(name)
	if err != nil {
		return -1
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return -1
	}
	return info.Size()
}
