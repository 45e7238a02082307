//go:build !linux

package memory

import "runtime"

// Peak returns the bytes that the process has taken from the system, which
// bounds what it has had in memory.
func Peak() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.Sys)
}

// ResetPeak does nothing on this system.
func ResetPeak() {}
