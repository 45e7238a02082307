package publish

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// disk is every call by which a set changes the file system, so that tests can
// fail each in turn.
type disk interface {
	// create makes a new file, with the permissions and owner of the file
	// named like, if that exists, less those that privacy denies.
	create(name, like string, privacy Privacy) (file, error)
	mkdir(name string) error
	link(from, to string) error
	rename(from, to string) error
	remove(name string) error
	syncFolder(name string) error
}

type file interface {
	io.WriteCloser
	Sync() error
}

type realDisk struct{}

func (realDisk) mkdir(name string) error      { return os.Mkdir(name, 0o777) }
func (realDisk) link(from, to string) error   { return os.Link(from, to) }
func (realDisk) rename(from, to string) error { return os.Rename(from, to) }
func (realDisk) remove(name string) error     { return os.Remove(name) }

func (realDisk) create(name, like string, privacy Privacy) (file, error) {
	atFirst := privacy
	model, err := os.Stat(like)
	if err == nil {
		atFirst.denied = groupBits | otherBits // until it has the model's owner and permissions
	}
	f, err := atFirst.Create(name)
	if err != nil {
		return nil, err
	}
	if model != nil {
		copyOwner(f, model)
		copyACL(f, like)
		if err := unlessUnsupported(f.Chmod(model.Mode() &^ privacy.deniedIn(model))); err != nil {
			_ = f.Close()
			return nil, err
		}
	}
	return withWriteBack(f), nil
}

func (realDisk) syncFolder(name string) error { return SyncFolder(name) }

// SyncFolder makes the names in a folder last through a power cut.
func SyncFolder(name string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder
	}
	folder, err := os.Open(name)
	if err == nil {
		err = errors.Join(folder.Sync(), folder.Close())
	}
	return unlessUnsupported(err)
}

// unlessUnsupported passes over the ways in which a file system says that it
// has no permissions to set or no folders to sync.
func unlessUnsupported(err error) error {
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}
