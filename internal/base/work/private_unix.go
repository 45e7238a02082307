//go:build unix

package work

import (
	"io/fs"
	"os"
	"syscall"
)

func isPrivate(info fs.FileInfo) bool {
	stat, known := info.Sys().(*syscall.Stat_t)
	return info.Mode().Perm()&0o077 == 0 && (!known || int(stat.Uid) == os.Geteuid())
}
