//go:build !purego

package asm

import "github.com/klauspost/cpuid/v2"

// levels ascend.
var levels = []level{
	{AVX2, func() bool { return cpuid.CPU.Supports(cpuid.AVX2, cpuid.POPCNT) }},
}
