//go:build unix

package publish

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// tryLock locks the folder itself, which leaves no file behind. Where the file
// system has no locks, the caller goes on without one.
func tryLock(folder string) (unlock func(), busy bool) {
	f, err := os.Open(folder)
	if err != nil {
		return func() {}, false
	}
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		_ = f.Close()
		return nil, true
	}
	return func() { _ = f.Close() }, false
}
