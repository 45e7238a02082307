//go:build !purego

package asm

import "unsafe"

// packShuffles has, for each byte, the shuffle that moves those of eight words
// to the front whose bit in it is clear.
//
//nolint:unused // the assembly reads it
var packShuffles = func() (shuffles [256][8]uint16) {
	for skipped := range shuffles {
		n := 0
		for word := range uint16(8) {
			shuffles[skipped][n] = 0x0100 + 0x0202*word
			n += ^skipped >> word & 1
		}
	}
	return shuffles
}()

// keptPlaces has, for each byte, the places of its set bits.
//
//nolint:unused // the assembly reads it
var keptPlaces = func() (places [256][8]uint8) {
	for kept := range places {
		n := 0
		for place := range uint8(8) {
			places[kept][n] = place
			n += kept >> place & 1
		}
	}
	return places
}()

//go:noescape
func decodeAVX2(points []uint16, s string) int

//go:noescape
func whereAVX2(words *[WhereWidth]uint32, mask, want uint32) uint64

//go:noescape
func packAVX2(hashes []uint64, text []uint32, second, third uint32)

//go:noescape
func sketchAVX2(hashes []uint64) (low, high uint64)

//go:noescape
func prefetchAtAVX2(items unsafe.Pointer, size uintptr, indexes *uint64, n int)

//go:noescape
func prefetchAVX2(from unsafe.Pointer, bytes uintptr)

//go:noescape
func loadAVX2(s *Set, hashes []uint64) int

//go:noescape
func overlapAVX2(s *Set, hashes []uint64, least int) int

//go:noescape
func lackingAVX2(lanes *TileLine, t *Tile, rows []uint16, start *counters) bool

//go:noescape
func planesAVX2(planes *Planes, words *[WhereWidth]uint32, lowest int)

//go:noescape
func squeezeAVX2(to, from []uint32, n int, kept, blanked uint64, blank uint32)

//go:noescape
func hashWordsAVX2(hashes []uint64, text []uint32, firsts, lasts uint64)

//go:noescape
func hashSinglesAVX2(hashes []uint64, text []uint32, firsts uint64)
