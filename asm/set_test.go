package asm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSet(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		draw := func(n int) (hashes, distinct []uint64) {
			hashes = guarded[uint64](t, n+1)[1:]
			for i := range hashes {
				hashes[i] = -random.Uint64N(uint64(n)) << 6 // neighbours share a slot, and probing wraps around
				if !slices.Contains(distinct, hashes[i]) {
					distinct = append(distinct, hashes[i])
				}
			}
			return hashes, distinct
		}
		s := &Set{Slots: guarded[uint32](t, 256)}
		for n := range 200 {
			hashes, want := draw(n)
			s.Members, s.Base = guarded[uint64](t, n+1), s.Base+uint32(n+1)
			k.Load(s, hashes)
			if !slices.Equal(s.Members, want) {
				t.Fatalf("%d hashes: got %x, want %x", n, s.Members, want)
			}
			_, others := draw(random.IntN(200))
			shared := len(slices.DeleteFunc(slices.Clone(others), func(h uint64) bool { return !slices.Contains(want, h) }))
			for least := range len(others) + 1 {
				if got := k.Overlap(s, others, least); got != max(shared, least-1) {
					t.Fatalf("%d shared, at least %d: got %d", shared, least, got)
				}
			}
		}
	})
}
