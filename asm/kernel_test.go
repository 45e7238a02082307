package asm

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachKernel holds the twin and the vector kernel to the same plain definition.
func eachKernel(t *testing.T, test func(t *testing.T, k Kernel, random *rand.Rand)) {
	for _, k := range []Kernel{Go, AVX2, NEON} {
		t.Run(string(k), func(t *testing.T) {
			if !k.Supported() {
				t.Skipf("this build or processor has no %s", k)
			}
			test(t, k, rand.New(rand.NewPCG(1, 2)))
		})
	}
}

func fill(random *rand.Rand, words []uint32) []uint32 {
	for i := range words {
		words[i] = random.Uint32()
	}
	return words
}

func TestBandKeys(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for depth := 1; depth <= 255; depth++ {
			steps, multipliers := guarded[[Lanes]uint32](t, depth), fill(random, guarded[uint32](t, depth%32+1))
			for i := range steps {
				fill(random, steps[i][:])
			}
			var want [Lanes]uint32
			for lane := range want {
				for _, m := range multipliers {
					least := uint32(math.MaxUint32)
					for _, step := range steps {
						least = min(least, step[lane]*m)
					}
					want[lane] = Fold(want[lane], least)
				}
			}
			got := (*[Lanes]uint32)(fill(random, guarded[uint32](t, Lanes)))
			if k.BandKeys(got, steps, multipliers); *got != want {
				t.Fatalf("%d steps, %d rows: got %x, want %x", depth, len(multipliers), *got, want)
			}
		}
	})
}

func TestMinima(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for n := 1; n <= 300; n++ {
			hashes, multipliers := fill(random, guarded[uint32](t, n)), (*[Lanes]uint32)(fill(random, guarded[uint32](t, Lanes)))
			got := (*[Lanes]uint32)(guarded[uint32](t, Lanes))
			k.Minima(got, hashes, multipliers)
			for row, m := range multipliers {
				want := uint32(math.MaxUint32)
				for _, h := range hashes {
					want = min(want, h*m)
				}
				if got[row] != want {
					t.Fatalf("%d hashes, row %d: got %x, want %x", n, row, got[row], want)
				}
			}
		}
	})
}

func TestScan(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for n := 1; n <= 150; n++ {
			b := &Block{Slack: guarded[int32](t, n+ScanWidth), End: guarded[uint32](t, n)}
			for w := range b.Bits {
				b.Bits[w] = fill(random, guarded[uint32](t, n+ScanWidth))
			}
			for i := range b.Slack {
				b.Slack[i] = (28+random.Int32N(8))*SlackUnit + random.Int32N(3) - 1 // about half of the pairs hit
			}
			var want []Hit
			for row := range b.End {
				b.End[row] = uint32(min(row+1+random.IntN(n), n))
			}
			for row, end := range b.End {
				for other := row + 1; other < int(end); other++ {
					differing := 0
					for _, words := range b.Bits {
						differing += bits.OnesCount32(words[row] ^ words[other])
					}
					if int32(differing*SlackUnit) <= b.Slack[row]+b.Slack[other] {
						want = append(want, Hit{uint32(row), uint32(other)})
					}
				}
			}

			var got []Hit
			hits := guarded[Hit](t, n+1+random.IntN(20))
			for row, found := 0, 0; row < n; got = append(got, hits[:found]...) {
				found, row = k.Scan(hits, b, row)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%d rows: got %v, want %v", n, got, want)
			}
		}
	})
}
