package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"
)

// Write has fill write the output at path, to a writer that does not buffer.
// A stream gets the bytes at once, and a file at Commit. Different paths may be
// written concurrently. If Write fails, the whole set is abandoned. A reader
// that closes its pipe fails only a set that has no other output to lose.
func (s *Set) Write(path string, fill func(io.Writer) error) error {
	var err error
	o := s.byPath[path]
	switch {
	case o == nil:
		err = fmt.Errorf("publish: %s was not prepared", path)
	case s.running.Err() != nil:
		err = context.Cause(s.running)
	case o.stdio != nil:
		err = s.pour(o, o.stdio, fill)
	case o.isStream():
		err = s.writeStream(o, fill)
	default:
		err = s.writeTemporary(o, fill)
	}
	if errors.Is(err, syscall.EPIPE) && o.isStream() && len(s.byPath) > 1 {
		o.cutShort = true
	} else if err != nil {
		return s.fail(err)
	}
	return nil
}

// CutShort lists the pipes whose readers left early. No Write may be under way.
func (s *Set) CutShort() (paths []string) {
	for path, o := range s.byPath {
		if o.cutShort {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Omit stands in for Write where the run has no file for path. Commit removes
// one that an earlier run left there, which would pass for this run's.
func (s *Set) Omit(path string) error {
	return s.unlessStopped(func() error {
		s.byPath[path].complete = true
		return nil
	})
}

// Skip stands in for Write where whatever is at path is to stay as it is.
func (s *Set) Skip(path string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.byPath[path].skipped = true
}

// writeStream opens the stream only now, because a named pipe makes its writer
// wait for a reader.
func (s *Set) writeStream(o *output, fill func(io.Writer) error) error {
	f, err := os.OpenFile(o.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return o.failure(err)
	}
	return cmp.Or(s.pour(o, f, fill), o.failure(f.Close()))
}

func (s *Set) createTemporary(o *output) (f file, err error) {
	err = s.unlessStopped(func() (err error) {
		if o.temporary != "" {
			return fmt.Errorf("publish: %s was written twice", o.path)
		}
		o.temporary = s.names.beside(o.target)
		f, err = s.disk.create(o.temporary, o.target, o.privacy)
		if err == nil {
			o.filling = f
		}
		return o.failure(err)
	})
	return f, err
}

func (s *Set) writeTemporary(o *output, fill func(io.Writer) error) error {
	f, err := s.createTemporary(o)
	if err != nil {
		return err
	}
	// After a failure, abandon closes the file.
	if err := s.pour(o, f, fill); err != nil {
		return err
	}
	if err := cmp.Or(f.Sync(), f.Close()); err != nil {
		return o.failure(err)
	}
	return s.unlessStopped(func() error {
		o.filling, o.complete = nil, true
		return nil
	})
}

// unlessStopped runs change in such a way that abandon sees all of it or none.
func (s *Set) unlessStopped(change func() error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if err := context.Cause(s.running); err != nil {
		return err
	}
	return change()
}

// pour prefers the writer's own error, which fill may have wrapped or dropped.
func (s *Set) pour(o *output, w io.Writer, fill func(io.Writer) error) error {
	guard := &guardedWriter{w: w, running: s.running}
	err := fill(guard)
	return cmp.Or(o.failure(guard.err), err)
}

func (o *output) failure(err error) error {
	if err == nil {
		return nil
	}
	return cannotWrite(o.path, err)
}

// guardedWriter remembers its first error, and stops with the set.
type guardedWriter struct {
	w       io.Writer
	running context.Context
	err     error
}

func (g *guardedWriter) Write(p []byte) (n int, err error) {
	g.err = cmp.Or(g.err, context.Cause(g.running))
	if g.err == nil {
		n, g.err = g.w.Write(p)
	}
	return n, g.err
}
