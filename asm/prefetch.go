package asm

import "unsafe"

// Prefetch starts to bring into the cache the items that the low halves of the
// indexes name. It is only a hint, so its twin does nothing.
func Prefetch[T any, I ~uint64](k Kernel, items []T, indexes []I) {
	if k == AVX2 && len(indexes) > 0 {
		prefetchAVX2(unsafe.Pointer(unsafe.SliceData(items)), unsafe.Sizeof(items[0]), (*uint64)(unsafe.Pointer(&indexes[0])), len(indexes))
	}
}
