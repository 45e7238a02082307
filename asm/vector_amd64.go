//go:build !purego

package asm

import "github.com/klauspost/cpuid/v2"

// levels ascend.
var levels = []level{
	{AVX2, func() bool { return cpuid.CPU.Supports(cpuid.AVX2, cpuid.POPCNT) }},
	// Asking for VPOPCNT also leaves out the early processors that slow their clocks for AVX-512.
	{AVX512, func() bool {
		return cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512VPOPCNTDQ, cpuid.BMI2)
	}},
}
