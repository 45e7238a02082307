package publish

import (
	"errors"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// tryLock holds a file that nobody else may open, and that goes when it is
// closed. Where that cannot be made, the caller goes on without a lock.
func tryLock(folder string) (unlock func(), busy bool) {
	name, err := windows.UTF16PtrFromString(filepath.Join(folder, temporaryPrefix+"lock.tmp"))
	if err != nil {
		return func() {}, false
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS,
		windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if err != nil {
		return func() {}, errors.Is(err, windows.ERROR_SHARING_VIOLATION)
	}
	return func() { _ = windows.CloseHandle(handle) }, false
}
