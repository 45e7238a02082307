//go:build !purego

package asm

//go:noescape
func bandKeysAVX512(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width)

//go:noescape
func minimaAVX512(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width)

//go:noescape
func scanAVX512(room []Hit, b *Block, start int) (n, next int)

//go:noescape
func lackingAVX512(lanes *TileLine, t *Tile, rows []uint16, start *counters) bool

//go:noescape
func squeezeAVX512(to, from []uint32, kept, blanked uint64, blank uint32)
