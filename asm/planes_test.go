package asm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPlanes(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for room := range 2 * WhereWidth {
			words, lowest := fill(random, guarded[uint32](t, room+1))[:random.IntN(room+2)], random.IntN(25)
			var planes Planes
			k.Planes(&planes, words, lowest)
			for plane, got := range planes {
				bit := uint32(1) << (lowest + plane)
				if want := Go.Where(words, bit, bit); got&(1<<len(words)-1) != want {
					t.Fatalf("%d words, plane %d: got %x, want %x", len(words), plane, got, want)
				}
			}
		}
	})
}

func TestSqueezeWithinOneArray(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		room := guarded[uint32](t, 2*WhereWidth)
		for range 20_000 {
			words := fill(random, room[random.IntN(len(room)):])
			read := random.IntN(min(len(words), 12))
			n := random.IntN(min(len(words)-read, WhereWidth)) + 1
			kept, blanked := (random.Uint64()|random.Uint64())&(1<<n-1), random.Uint64()
			var want []uint32
			for i, word := range words[read:][:n] {
				if blanked>>i&1 != 0 {
					word = 7
				}
				if kept>>i&1 != 0 {
					want = append(want, word)
				}
			}
			rest := slices.Clone(words[read+n:])
			count := k.Squeeze(words, words[read:], n, kept, blanked, 7)
			if !slices.Equal(words[:count], want) || !slices.Equal(words[read+n:], rest) {
				t.Fatalf("%d words from %d: got %x, want %x and then %x", n, read, words, want, rest)
			}
		}
	})
}
