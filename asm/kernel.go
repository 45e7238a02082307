// Package asm holds the vector kernels of neardup, each with a pure-Go twin
// that gives the same bits. It serves package engine and is not a stable API.
package asm

import "runtime"

// Kernel is an instruction set that the kernels are written for.
type Kernel string

// The kernels. Go runs everywhere.
const (
	Go     Kernel = "go"
	AVX2   Kernel = "avx2"
	AVX512 Kernel = "avx512"
	NEON   Kernel = "neon"
)

// Best returns the fastest kernel that this build can run on this processor.
func Best() Kernel {
	best := Go
	for _, level := range levels {
		if !level.isSupported() {
			break
		}
		best = level.Kernel
	}
	return best
}

// Supported reports whether k can run here.
func (k Kernel) Supported() bool {
	for _, level := range levels {
		if !level.isSupported() {
			break
		}
		if level.Kernel == k {
			return true
		}
	}
	return k == Go
}

// A level is a vector kernel of this build. Each has all instructions of the levels before it.
type level struct {
	Kernel
	isSupported func() bool
}

// hasAVX2 reports whether a supported kernel may call the routines for AVX2,
// as every level on amd64 may.
func (k Kernel) hasAVX2() bool { return runtime.GOARCH == "amd64" && k != Go && k != "" }
