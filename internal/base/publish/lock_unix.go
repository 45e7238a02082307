//go:build unix

package publish

import (
	"os"

	"github.com/gofrs/flock"
)

// tryLock locks the folder itself, which leaves no file behind. Where the file
// system has no locks, the caller goes on without one.
func tryLock(folder string) (unlock func(), busy bool) {
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	locked, err := lock.TryLock()
	return func() { _ = lock.Unlock() }, !locked && err == nil
}
