package publish

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"
)

const (
	mostLocks    = 32 // each holds a descriptor
	lockPatience = time.Minute
)

var errLocked = errors.New("another program has kept this folder locked for a minute; run again when it has finished")

// lock makes runs that share a folder commit one after the other, so that the
// files there all come from the same run. They take the locks in one order.
func (s *Set) lock() (unlock func(), err error) {
	var folders []string
	for _, o := range s.files {
		if folder := filepath.Dir(o.target); len(folders) < mostLocks && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)

	var held []func()
	unlock = func() {
		for _, release := range held {
			release()
		}
	}
	for deadline := time.Now().Add(lockPatience); len(held) < len(folders); {
		release, busy := tryLock(folders[len(held)])
		if !busy {
			held = append(held, release)
			continue
		}
		if time.Now().After(deadline) {
			return unlock, cannotWrite(folders[len(held)], errLocked)
		}
		select {
		case <-s.running.Done():
			return unlock, context.Cause(s.running)
		case <-time.After(10 * time.Millisecond):
		}
	}
	return unlock, nil
}
