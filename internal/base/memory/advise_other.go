//go:build !linux

package memory

const hugePages, noPages = 0, 0

func madvise([]byte, int) {}
