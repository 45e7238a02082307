package main

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap start at 32 MB instead of 4. A small job
// then ends without a collection, which would take a tenth of its time.
func delayFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
