//go:build (amd64 || arm64) && !purego

package asm

// These kernels exist in both instruction sets. One that exists in a single set
// is declared in files of its own, and is called only if the Kernel is that set.

//go:noescape
func bandKeysVector(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width)

//go:noescape
func minimaVector(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width)

//go:noescape
func scanVector(room []Hit, b *Block, start int) (n, next int)
