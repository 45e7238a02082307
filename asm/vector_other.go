//go:build !(amd64 || arm64) || purego

package asm

var levels []level

func bandKeysVector(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width) {
	bandKeysGo(keys, steps, multipliers, w)
}

func minimaVector(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width) {
	minimaGo(minima, hashes, multipliers, w)
}

func scanVector(room []Hit, b *Block, start int) (n, next int) { return scanGo(room, b, start) }
