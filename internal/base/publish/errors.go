package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

var (
	errNoName    = errors.New("its name is empty; name a file, or - for standard output")
	errFolder    = errors.New("it is a folder; name a file in it")
	errNotFolder = errors.New("a file stands where a folder is needed; move it or choose another place")
	errReadOnly  = errors.New("it is read-only; make it writable or choose another name")
	errUnwritten = errors.New("the run did not finish writing it")
)

func conflict(owner, rival string) error {
	if owner == rival {
		return fmt.Errorf("%s is named twice; %w", owner, ErrConflict)
	}
	return fmt.Errorf("%s is the same file as %s; %w", owner, rival, ErrConflict)
}

// cannotWrite words a failure in terms of the user's path, not a temporary's.
func cannotWrite(path string, err error) error {
	switch path {
	case "-":
		path = "to standard output"
	case "":
		path = "the output"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w%s", path, err, remedy(err))
}

func remedy(err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "; check the path, or create its folder first"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "; choose a folder that you may write to"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return "; free some space or choose another disk"
	case errors.Is(err, syscall.EFBIG):
		return "; raise the limit on file size or choose another disk"
	case errors.Is(err, syscall.EIO):
		return "; check the disk or choose another"
	case errors.Is(err, syscall.EBUSY):
		return "; if the file is a mount point, mount its folder instead"
	case errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ELOOP), errors.Is(err, syscall.ENAMETOOLONG):
		return "; check the path"
	}
	return ""
}
