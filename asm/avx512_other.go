//go:build !amd64 || purego

package asm

func bandKeysAVX512(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width) {
	bandKeysGo(keys, steps, multipliers, w)
}

func minimaAVX512(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width) {
	minimaGo(minima, hashes, multipliers, w)
}

func scanAVX512(room []Hit, b *Block, start int) (n, next int) { return scanGo(room, b, start) }

func lackingAVX512(lanes *TileLine, t *Tile, rows []uint16, start *counters) bool {
	return lackingGo(lanes, t, rows, start)
}

func squeezeAVX512(to, from []uint32, kept, blanked uint64, blank uint32) {
	squeezeGo(to, from, kept, blanked, blank)
}
