package asm

import (
	"runtime"
	"unsafe"
)

// Prefetch starts to bring the first items into the cache. It is only a hint,
// so its twin does nothing.
func Prefetch[T any](k Kernel, items []T) {
	const most = 1024 // bytes, after which the processor has seen the pattern
	if k.hasAVX2() && len(items) > 0 {
		prefetchAVX2(unsafe.Pointer(&items[0]), min(uintptr(len(items))*unsafe.Sizeof(items[0]), most))
	}
}

// PrefetchAt is Prefetch for the small items that the low halves of the indexes name.
// Its twin reads them, since these lie too far apart for the processor to guess.
func PrefetchAt[T any, I ~uint64](k Kernel, items []T, indexes []I) {
	if k.hasAVX2() && len(indexes) > 0 {
		prefetchAtAVX2(unsafe.Pointer(unsafe.SliceData(items)), unsafe.Sizeof(items[0]),
			(*uint64)(unsafe.Pointer(&indexes[0])), len(indexes))
		return
	}
	// A loop that does nothing but read has many cache misses under way at once.
	var read byte
	for _, i := range indexes {
		read |= *(*byte)(unsafe.Pointer(&items[uint32(i)]))
	}
	runtime.KeepAlive(read)
}
