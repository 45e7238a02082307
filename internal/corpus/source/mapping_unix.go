//go:build unix

package source

import "golang.org/x/sys/unix"

// dropPages takes pages of a mapped file out of the process's memory. They come
// back when they are read.
func dropPages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_DONTNEED) }
