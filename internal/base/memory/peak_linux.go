package memory

import (
	"fmt"
	"os"
	"strings"
)

// Peak returns the most bytes that the process has had in memory, or 0 if the
// system does not tell.
func Peak() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, _ = fmt.Sscan(line, &kibibytes)
	return kibibytes << 10
}

// ResetPeak starts Peak again from what is in memory now.
func ResetPeak() {
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // if refused, Peak stays an upper bound
}
