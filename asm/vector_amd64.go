//go:build !purego

package asm

import "github.com/klauspost/cpuid/v2"

const vector = AVX2

func vectorSupported() bool { return cpuid.CPU.Supports(cpuid.AVX2, cpuid.POPCNT) }
