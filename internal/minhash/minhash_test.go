package minhash

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/record"
)

// Whatever a shard holds, each record gets the keys of its own signature.
func TestShardsOfEverySizeGiveEachRecordItsKeys(t *testing.T) {
	random, banding := rand.New(rand.NewPCG(1, 2)), Banding{Bands: 7, Rows: 5}
	twin := NewHasher(banding, 3, asm.Go)
	for _, kernel := range []asm.Kernel{asm.Go, asm.Best()} {
		builder := Builder{Hasher: NewHasher(banding, 3, kernel), Arena: new(memory.Arena[Step])}
		for n := range 3*asm.Lanes + 2 {
			sets, removed := make([][]uint64, n), record.NewMarks(n)
			var kept []uint32
			for i := range sets {
				for range 1 + random.IntN(LongestBatched+20) {
					sets[i] = append(sets[i], random.Uint64())
				}
				if builder.Add(uint32(i), sets[i]); random.IntN(4) == 0 {
					removed.Add(uint32(i))
				} else {
					kept = append(kept, uint32(i))
				}
			}
			shard := builder.Finish()
			shard.remove(removed)
			if got := slices.Sorted(slices.Values(shard.records)); !slices.Equal(got, kept) {
				t.Fatalf("the shard holds %v, want %v", got, kept)
			}
			keys := [][]uint32{make([]uint32, shard.room()), make([]uint32, shard.room())}
			shard.keys(builder.Hasher, 5, keys, 0)
			for at, i := range shard.records {
				signature := twin.Signature(sets[i])
				if keys[0][at] != bandKey(signature[25:30]) || keys[1][at] != bandKey(signature[30:]) {
					t.Fatalf("%s: record %d of %d, with %d shingles, has the wrong keys", kernel, i, n, len(sets[i]))
				}
			}
		}
	}
}

func TestHalfWayPoints(t *testing.T) {
	for b, want := range map[Banding]float64{{32, 4}: 0.38, {16, 8}: 0.67, {8, 16}: 0.86} {
		if got := b.HalfWay(); math.Abs(got-want) > 0.005 || math.Abs(b.Chance(got)-0.5) > 1e-9 {
			t.Errorf("%v: got %v, want %v", b, got, want)
		}
	}
}

func TestReachingGivesTheFewestBands(t *testing.T) {
	for _, threshold := range []float64{0.3, 0.5, 0.7, 0.9, 1} {
		for rows := 1; rows <= 5; rows++ {
			b, ok := Reaching(rows, threshold, 0.999)
			if !ok || b.Chance(threshold) < 0.999 || (Banding{b.Bands - 1, rows}).Chance(threshold) >= 0.999 {
				t.Errorf("threshold %v: got %v, %v", threshold, b, ok)
			}
		}
	}
}
