// Package asm holds the vector kernels of neardup, each with a pure-Go twin
// that gives the same bits. It serves package engine and is not a stable API.
package asm

// Kernel is an instruction set that the kernels are written for.
type Kernel string

// The kernels. Go runs everywhere.
const (
	Go   Kernel = "go"
	AVX2 Kernel = "avx2"
	NEON Kernel = "neon"
)

// Best returns the fastest kernel that this build can run on this processor.
func Best() Kernel {
	if vectorSupported() {
		return vector
	}
	return Go
}

// Supported reports whether k can run here.
func (k Kernel) Supported() bool { return k == Go || k == Best() }
