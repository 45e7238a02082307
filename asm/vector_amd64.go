//go:build !purego

package asm

import "github.com/klauspost/cpuid/v2"

const vector = AVX2

func vectorSupported() bool { return cpuid.CPU.Has(cpuid.AVX2) }
