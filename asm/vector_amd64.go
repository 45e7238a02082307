//go:build !purego

package asm

import "github.com/klauspost/cpuid/v2"

const vector = AVX2

func vectorSupported() bool { return cpuid.CPU.Has(cpuid.AVX2) }

//go:noescape
func bandKeysVector(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32)

//go:noescape
func minimaVector(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32)

//go:noescape
func scanVector(room []Hit, b *Block, start int) (n, next int)
