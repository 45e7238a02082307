// Package work keeps the files of a job that runs as tasks: a manifest, and one
// checksummed piece for each task that has finished.
package work

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/neardup/neardup/internal/base/option"
)

// FolderName is the only entry that a job makes in the user's work folder.
const FolderName = "neardup-work"

const (
	lockName = "lock"
	logsName = "logs"
	// madeName has a byte for each level of the user's folder that did not exist before the job.
	madeName = "made-parent"
)

// Folder is the files of one job.
type Folder struct {
	Manifest
	dir, path string // the user's folder, and ours in it
	lock      *flock.Flock

	mu     sync.Mutex
	pieces map[Task]*Piece
}

func folderIn(dir string) *Folder {
	return &Folder{dir: dir, path: filepath.Join(dir, FolderName), pieces: map[Task]*Piece{}}
}

// Claim opens dir for the one process that leads a job, and creates it if need be.
func Claim(dir string) (*Folder, error) {
	f := folderIn(dir)
	absent := 0
	for parent := filepath.Clean(dir); !exists(parent) &&
		parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		absent++
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; %s takes a folder", dir, option.WorkDir)
	}
	if err := os.MkdirAll(f.path, 0o700); err != nil {
		return nil, f.cannotWrite(err)
	}
	if entries, _ := os.ReadDir(f.path); len(entries) > 0 && !exists(f.file(lockName)) {
		return nil, fmt.Errorf("%s holds files that are no job's; move them away, or name another %s",
			f.path, option.WorkDir)
	}
	if err := f.checkPrivate(); err != nil {
		return nil, err
	}
	// Where the file system has no locks, the job goes on without one.
	f.lock = flock.New(f.file(lockName), flock.SetPermissions(0o600))
	if locked, err := f.lock.TryLock(); !locked && err == nil {
		return nil, fmt.Errorf("another run is using the work folder %s; wait for it, or give this one its own %s",
			dir, option.WorkDir)
	}
	if absent > 0 {
		return f, f.markMade(absent)
	}
	return f, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (f *Folder) markMade(levels int) error {
	return f.cannotWrite(os.WriteFile(f.file(madeName), make([]byte, levels), 0o600))
}

// Attach opens dir for a task of the job that is there.
func Attach(dir string) (*Folder, error) {
	f := folderIn(dir)
	err := f.checkPrivate()
	if err == nil {
		f.Manifest, err = f.readManifest()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no job in %s; "+
			"one is put there by neardup dedup with %s, and removed when it succeeds", dir, option.WorkDir)
	}
	return f, err
}

// checkPrivate refuses a folder that someone else could have filled, or could read.
func (f *Folder) checkPrivate() error {
	info, err := os.Lstat(f.path)
	if err == nil && (!info.IsDir() || !isPrivate(info)) {
		return fmt.Errorf("%s is not a folder that only you can open; remove it, or name another %s",
			f.path, option.WorkDir)
	}
	return err
}

// Dir is the folder as the user named it.
func (f *Folder) Dir() string { return f.dir }

// Logs returns a folder for what tasks print.
func (f *Folder) Logs() (string, error) {
	path := f.file(logsName)
	return path, f.cannotWrite(os.MkdirAll(path, 0o700))
}

func (f *Folder) file(name string) string { return filepath.Join(f.path, name) }

// Close keeps the files, for a later run to resume from.
func (f *Folder) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range f.pieces {
		_ = p.file.Close() // it was only read
	}
	clear(f.pieces)
	if f.lock != nil {
		_ = f.lock.Close()
	}
}

func (f *Folder) cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write to the work folder %s: %w; make room there, or name another with %s, and run again",
		f.dir, err, option.WorkDir)
}
