package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

var errCommitted = errors.New("publish: the set is already committed")

// Commit gives the files their final names, in order. Every file must have
// been written, omitted or skipped. If Commit fails, the earlier files are back as they were.
func (s *Set) Commit() error {
	defer s.abandon() // does nothing after a success
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := context.Cause(s.running); err != nil {
		return err
	}
	s.files = slices.DeleteFunc(s.files, func(o *output) bool { return o.skipped })
	unlock, err := s.lock()
	defer unlock()
	// All backups come first, so that old and new files stand side by side for
	// as short a time as can be.
	if err == nil {
		err = s.backUpAll()
	}
	if err == nil {
		err = s.renameAll()
	}
	if err != nil {
		err = errors.Join(err, s.rollBack())
	}
	s.stop(cmp.Or(err, errCommitted))
	s.settled = err == nil
	var freeing sync.WaitGroup
	defer freeing.Wait()
	for _, o := range s.files {
		switch {
		case o.published && !s.settled:
		case o.earlierIsLarge: // freeing it takes a while
			freeing.Go(func() { s.discard(&o.earlier) })
		default:
			s.discard(&o.earlier)
		}
	}
	return err
}

// Inspect calls look while no other run publishes to the set's folders, so the
// files there are all of one run, and none is replaced while it is read.
func (s *Set) Inspect(look func() error) error {
	unlock, err := s.lock()
	defer unlock()
	if err != nil {
		return err
	}
	return look()
}

func (s *Set) backUpAll() error {
	for _, o := range s.files {
		if !o.complete {
			return o.failure(errUnwritten)
		}
		if err := cmp.Or(context.Cause(s.running), o.failure(s.backUp(o))); err != nil {
			return err
		}
	}
	return nil
}

// backUp gives the file at the target, if there is one, a second name. Moving
// it aside instead would leave a moment at which a kill loses it.
func (s *Set) backUp(o *output) error {
	info, err := os.Lstat(o.target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	o.earlier, o.earlierIsLarge = s.names.beside(o.target), err == nil && info.Size() > 8<<20
	if s.disk.link(o.target, o.earlier) == nil {
		return nil
	}
	// FAT and some network disks have no hard links.
	original, err := os.Open(o.target)
	if err != nil {
		return err
	}
	defer func() { _ = original.Close() }()
	backup, err := s.disk.create(o.earlier, o.target, Privacy{})
	if err != nil {
		return err
	}
	_, err = io.Copy(&guardedWriter{w: backup, running: s.running}, original)
	return cmp.Or(err, backup.Sync(), backup.Close())
}

// renameAll syncs each folder before it moves on to the next, so that the order
// of publication also holds through a power cut.
func (s *Set) renameAll() error {
	for _, folder := range s.madeFolders {
		if err := s.disk.syncFolder(filepath.Dir(folder)); err != nil {
			return cannotWrite(folder, err)
		}
	}
	for i, o := range s.files {
		if err := context.Cause(s.running); err != nil {
			return err
		}
		if err := s.put(o); err != nil {
			return o.failure(err)
		}
		folder := filepath.Dir(o.target)
		if i+1 == len(s.files) || filepath.Dir(s.files[i+1].target) != folder {
			if err := s.disk.syncFolder(folder); err != nil {
				return o.failure(err)
			}
		}
	}
	return nil
}

func (s *Set) put(o *output) (err error) {
	switch {
	case o.temporary != "":
		err = s.disk.rename(o.temporary, o.target)
	case o.earlier != "":
		err = s.disk.remove(o.target)
	default: // omitted, and not there before
		return nil
	}
	if err == nil {
		o.temporary, o.published = "", true
	}
	return err
}

// rollBack goes in reverse and stops at a failure, so that no new file is ever
// left without those published before it.
func (s *Set) rollBack() error {
	for _, o := range slices.Backward(s.files) {
		if !o.published {
			continue
		}
		var err error
		if o.earlier == "" {
			err = s.disk.remove(o.target)
		} else {
			err = s.disk.rename(o.earlier, o.target)
		}
		if err != nil {
			// The system's error names the backup, which lasts until the next sweep.
			return fmt.Errorf("%s and the outputs before it stay as this run wrote them, "+
				"because undoing them failed: %w", o.path, err)
		}
		o.earlier, o.published = "", false
	}
	return nil
}
