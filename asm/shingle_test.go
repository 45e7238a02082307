package asm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackHashesEachWindowByItsCodePointsAlone(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		points := []uint32{0, 1, 1 << 10, 1 << 11, 1 << 20, PointMask}
		for width := 1; width <= 3; width++ {
			hashOf, distinct := map[[3]uint32]uint64{}, map[uint64]bool{}
			for n := width; n <= 100; n++ {
				text := fill(random, guarded[uint32](t, n+PackWidth+2))[:n]
				for i := range text {
					text[i] = text[i]&^PointMask | points[random.IntN(len(points))]
				}
				got := k.Pack(guarded[uint64](t, cap(text)), text, width)
				if want := Go.Pack(make([]uint64, cap(text)), text, width); len(got) != n-width+1 || !slices.Equal(got, want) {
					t.Fatalf("%d characters by %d: got %x, want %x", n, width, got, want)
				}
				for i, h := range got {
					var window [3]uint32
					for j := range width {
						window[j] = text[i+j] & PointMask
					}
					if earlier, met := hashOf[window]; met && h != earlier || !met && distinct[h] {
						t.Fatalf("%x has two hashes, or shares one", window)
					}
					hashOf[window], distinct[h] = h, true
				}
			}
		}
	})
}

func TestSketch(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for n := range 100 {
			var want [2]uint64
			hashes := guarded[uint64](t, n+1)[1:]
			for i := range hashes {
				hashes[i] = random.Uint64()
				want[hashes[i]/64%2] ^= 1 << (hashes[i] % 64)
			}
			if low, high := k.Sketch(hashes); [2]uint64{low, high} != want {
				t.Fatalf("%d hashes: got %x and %x, want %x", n, low, high, want)
			}
		}
	})
}
