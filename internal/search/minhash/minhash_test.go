package minhash

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/text/record"
)

// Whatever a shard holds, each record gets the keys of its own signature.
func TestShardsOfEverySizeGiveEachRecordItsKeys(t *testing.T) {
	for _, bands := range []int{7, 2 * LongestBatched} { // keyed, and not
		for _, longest := range []int{0, 500} {
			testShards(t, Banding{bands, 5}, longest)
		}
	}
}

func testShards(t *testing.T, banding Banding, longest int) {
	random, twin := rand.New(rand.NewPCG(1, 2)), NewHasher(banding, longest, 3, asm.Go)
	for _, kernel := range []asm.Kernel{asm.Go, asm.Best()} {
		builder := Builder{Hasher: NewHasher(banding, longest, 3, kernel), Arena: new(memory.Arena[Step])}
		for n := 0; n < 3*asm.Lanes+2; n += 1 + banding.Bands/16 {
			sets, removed := make([][]uint64, n), record.NewBitset(n)
			var kept []uint32
			for i := range sets {
				for range 1 + random.IntN(LongestBatched+20) {
					sets[i] = append(sets[i], random.Uint64())
				}
				builder.Add(uint32(i), sets[i])
				if random.IntN(4) == 0 {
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
				signature := twin.minimaOf(sets[i])[5*twin.perBand:]
				if keys[0][at] != bandKey(signature[:twin.perBand]) || keys[1][at] != bandKey(signature[twin.perBand:][:twin.perBand]) {
					t.Fatalf("%s: record %d of %d, with %d shingles, has the wrong keys", kernel, i, n, len(sets[i]))
				}
			}
		}
	}
}

// Rows of either width are as good as independent permutations.
func TestPairsShareABandAsOftenAsTheFormulaSays(t *testing.T) {
	const trials = 20_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, longest := range []int{0, 500} {
		for _, union := range []int{10, 60, 300} {
			for _, b := range []Banding{{9, 3}, {30, 6}} {
				h, hashes, missed := NewHasher(b, longest, 0, asm.Best()), make([]uint64, union), 0.0
				for range trials {
					for i := range hashes {
						hashes[i] = random.Uint64()
					}
					x, y, found := h.Signature(hashes[:union*8/10]), h.Signature(hashes[union/10:]), false
					for at := 0; at < len(x); at += b.Rows {
						found = found || slices.Equal(x[at:at+b.Rows], y[at:at+b.Rows])
					}
					if !found {
						missed++
					}
				}
				if want := trials * (1 - b.Chance(0.7)); math.Abs(missed-want) > 4*math.Sqrt(want) {
					t.Errorf("%v, width %v, %d shingles: missed %v, want about %.0f", b, h.width, union, missed, want)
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
