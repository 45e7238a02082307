package asm

import (
	"math/rand/v2"
	"testing"
)

func TestLacking(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		tile := new(Tile)
		for row := range tile {
			for word := range tile[row] {
				tile[row][word] = random.Uint64() | random.Uint64()&random.Uint64()
			}
		}
		outcomes := map[bool]int{}
		for range 300 {
			rows := make([]uint16, TileStep*random.IntN(60))
			for i := range rows {
				rows[i] = uint16(random.Uint32())
			}
			most := min(random.IntN(len(rows)*3/4+1), MostLacking)
			var got, want TileLine
			for lane := range TileLanes {
				lacking := 0
				for _, row := range rows {
					lacking += int(tile[row%TileRows][lane/64] >> (lane % 64) & 1)
				}
				if lacking <= most {
					want[lane/64] |= 1 << (lane % 64)
				}
			}
			found := k.Lacking(&got, tile, rows, uint8(most))
			if got != want || found != (want != TileLine{}) {
				t.Fatalf("%d rows, at most %d: got %v %x, want %x", len(rows), most, found, got, want)
			}
			outcomes[found]++
		}
		if outcomes[true] == 0 || outcomes[false] == 0 {
			t.Errorf("outcomes %v", outcomes)
		}
	})
}
