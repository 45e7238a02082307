//go:build unix

package publish

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// fileKey is equal for any two names of one file, and seldom otherwise.
func fileKey(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

func groupOf(info fs.FileInfo) uint32 { return info.Sys().(*syscall.Stat_t).Gid }

func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// copyOwner does what it may: only root gives a file away, but any member of
// the group can keep that.
func copyOwner(f *os.File, model fs.FileInfo) {
	stat := model.Sys().(*syscall.Stat_t)
	if f.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = f.Chown(-1, int(stat.Gid))
	}
}

// absolute is filepath.Abs without the cleaning, which misreads link/.. here.
func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	cwd, err := os.Getwd()
	return cwd + "/" + path, err
}
