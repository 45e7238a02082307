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
	for _, k := range []Kernel{Go, AVX2, AVX512, NEON} {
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

// minimum is the definition of a multiplier's rows.
func minimum(hashes []uint32, m uint32, w Width) uint32 {
	var whole uint32 = math.MaxUint32
	var high, low uint16 = math.MaxUint16, math.MaxUint16
	for _, h := range hashes {
		whole, high, low = min(whole, h*m), min(high, uint16(h>>16)*uint16(m>>16)), min(low, uint16(h)*uint16(m))
	}
	if w == Whole {
		return whole
	}
	return uint32(high)<<16 | uint32(low)
}

func TestBandKeys(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for depth := 1; depth <= 255; depth++ {
			steps, multipliers := guarded[[Lanes]uint32](t, depth), fill(random, guarded[uint32](t, depth%32+1))
			var sets [Lanes][]uint32
			for i := range steps {
				for lane, h := range fill(random, steps[i][:]) {
					sets[lane] = append(sets[lane], h)
				}
			}
			for _, w := range []Width{Whole, Halves} {
				var want [Lanes]uint32
				for lane, set := range sets {
					for _, m := range multipliers {
						want[lane] = Fold(want[lane], minimum(set, m, w))
					}
				}
				got := (*[Lanes]uint32)(fill(random, guarded[uint32](t, Lanes)))
				k.BandKeys(got, steps, multipliers, w)
				if *got != want {
					t.Fatalf("%d steps, %d multipliers, halves %v: got %x, want %x", depth, len(multipliers), w, *got, want)
				}
			}
		}
	})
}

func TestMinima(t *testing.T) {
	eachKernel(t, func(t *testing.T, k Kernel, random *rand.Rand) {
		for n := 1; n <= 300; n++ {
			hashes, multipliers := fill(random, guarded[uint32](t, n)), (*[Lanes]uint32)(fill(random, guarded[uint32](t, Lanes)))
			got := (*[Lanes]uint32)(guarded[uint32](t, Lanes))
			for _, w := range []Width{Whole, Halves} {
				k.Minima(got, hashes, multipliers, w)
				for lane, m := range multipliers {
					if want := minimum(hashes, m, w); got[lane] != want {
						t.Fatalf("%d hashes, lane %d, halves %v: got %x, want %x", n, lane, w, got[lane], want)
					}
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
			hits := guarded[Hit](t, n+ScanWidth+1+random.IntN(20))
			for row, found := 0, 0; row < n; got = append(got, hits[:found]...) {
				found, row = k.Scan(hits, b, row)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%d rows: got %v, want %v", n, got, want)
			}
		}
	})
}
