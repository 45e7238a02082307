package publish

import (
	"os"

	"golang.org/x/sys/unix"
)

// writeBackStep is how many bytes gather before they are sent to the disk.
const writeBackStep = 2 << 20

// writeBackFile keeps the disk busy while the file is still being written,
// which leaves little for Sync to wait for.
type writeBackFile struct {
	file
	fd            int
	written, sent int64
}

func withWriteBack(f *os.File) file { return &writeBackFile{file: f, fd: int(f.Fd())} }

func (f *writeBackFile) Write(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var step int
		step, err = f.file.Write(p[n:min(len(p), n+writeBackStep)])
		n += step
		f.written += int64(step)
		// Whole steps only: a page that is on its way may block the next write.
		if end := f.written - f.written%writeBackStep; end > f.sent {
			// Only a hint. Sync reports what goes wrong.
			_ = unix.SyncFileRange(f.fd, f.sent, end-f.sent, unix.SYNC_FILE_RANGE_WRITE)
			f.sent = end
		}
	}
	return n, err
}

const aclAttribute = "system.posix_acl_access"

// copyACL keeps the access list. Without it the mode would grant the file's
// group all that the list granted to anyone.
func copyACL(f *os.File, like string) {
	size, err := unix.Getxattr(like, aclAttribute, nil)
	if err != nil {
		_ = unix.Fremovexattr(int(f.Fd()), aclAttribute) // the folder may have handed one down
		return
	}
	acl := make([]byte, size)
	size, err = unix.Getxattr(like, aclAttribute, acl)
	if err == nil {
		_ = unix.Fsetxattr(int(f.Fd()), aclAttribute, acl[:size], 0)
	}
}
