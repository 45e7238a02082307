package source

import (
	"io/fs"
	"syscall"
)

// changeTime shows an edit even if the time of modification was put back.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
