package asm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHashWords(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		room, hashes := guarded[uint32](t, WhereWidth+WordStep), guarded[uint64](t, WhereWidth)
		for range 5000 {
			length := random.IntN(WhereWidth + 1)
			text := fill(random, room[WhereWidth-length:])[:length]
			var firsts, lasts uint64
			var want []uint64
			rarity := []int{1, 12}[random.IntN(2)] // of long words, and of spaces
			for from := random.IntN(3); from < length; from += random.IntN(rarity+1) / rarity {
				isLong := (random.IntN(rarity) + 1) / rarity
				to := min(from+1+random.IntN(1<<random.IntN(6))*isLong, length)
				firsts, lasts = firsts|1<<from, lasts|1<<(to-1)
				want = append(want, HashWord(append(slices.Clone(text[from:to]), make([]uint32, WordStep)...)[:to-from]))
				from = to
			}
			got := hashes[WhereWidth-len(want):]
			if n := k.HashWords(got, text, firsts, lasts); n != len(want) || !slices.Equal(got, want) {
				t.Fatalf("%064b to %064b: got %x, want %x", firsts, lasts, got, want)
			}
		}
	})
}
