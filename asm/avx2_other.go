//go:build !amd64 || purego

package asm

import "unsafe"

func decodeAVX2(points []uint16, s string) int { return decodeGo(points, s) }

func whereAVX2(words *[WhereWidth]uint32, mask, want uint32) uint64 {
	return whereGo(words[:], mask, want)
}

func packAVX2(hashes []uint64, text []uint32, second, third uint32) {
	packGo(hashes, text, second, third)
}

func sketchAVX2(hashes []uint64) (low, high uint64) { return sketchGo(hashes) }

func prefetchAtAVX2(unsafe.Pointer, uintptr, *uint64, int) {}

func prefetchAVX2(unsafe.Pointer, uintptr) {}

func loadAVX2(s *Set, hashes []uint64) int { return loadGo(s, hashes) }

func overlapAVX2(s *Set, hashes []uint64, least int) int { return overlapGo(s, hashes, least) }

func lackingAVX2(lanes *TileLine, t *Tile, rows []uint16, start *counters) bool {
	return lackingGo(lanes, t, rows, start)
}

func planesAVX2(planes *Planes, words *[WhereWidth]uint32, lowest int) {
	planesGo(planes, words[:], lowest)
}

func squeezeAVX2(to, from []uint32, _ int, kept, blanked uint64, blank uint32) {
	squeezeGo(to, from, kept, blanked, blank)
}

func hashWordsAVX2(hashes []uint64, text []uint32, firsts, lasts uint64) {
	hashWordsGo(hashes, text, firsts, lasts)
}

func hashSinglesAVX2(hashes []uint64, text []uint32, firsts uint64) {
	hashWordsGo(hashes, text, firsts, firsts)
}
