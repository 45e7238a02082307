// Package memory allocates the large flat arrays that the stages work on.
package memory

import "unsafe"

const hugePage = 2 << 20

// Make is make([]T, n) on huge pages where the system offers them. Faulting in
// small pages costs more than most stages spend on the bytes in them.
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= 2*hugePage {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// Resize returns a slice of length n with undefined contents, reusing s if it
// is large enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return Make[T](n + n/8)[:n]
}
