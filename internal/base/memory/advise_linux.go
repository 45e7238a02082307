package memory

import "golang.org/x/sys/unix"

const hugePages, noPages = unix.MADV_HUGEPAGE, unix.MADV_DONTNEED

func madvise(b []byte, advice int) {
	_ = unix.Madvise(b, advice) // a refusal only costs speed or memory
}
