// Package minhash turns shingle sets into band keys, such that two sets share a
// band's key with a chance of their similarity to the power of its rows.
package minhash

import (
	"math"
	"slices"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/shingle"
)

// The largest banding.
const (
	MaxBands = 4096
	MaxRows  = 32
)

// Banding is the shape of a signature.
type Banding struct{ Bands, Rows int }

// Chance is how likely a pair of this similarity is to share a band.
func (b Banding) Chance(similarity float64) float64 {
	return 1 - math.Pow(1-math.Pow(similarity, float64(b.Rows)), float64(b.Bands))
}

// HalfWay is the similarity at which Chance is one half.
func (b Banding) HalfWay() float64 {
	return math.Pow(1-math.Pow(0.5, 1/float64(b.Bands)), 1/float64(b.Rows))
}

// Reaching returns the fewest bands of so many rows that find a pair at the
// threshold with a chance of recall. It is not ok if that takes over MaxBands.
func Reaching(rows int, threshold, recall float64) (_ Banding, ok bool) {
	bands := math.Ceil(math.Log1p(-recall) / math.Log1p(-math.Pow(threshold, float64(rows))))
	return Banding{int(min(max(bands, 1), MaxBands)), rows}, bands <= MaxBands
}

// Hasher is a family of hash functions, one for each row of each band.
type Hasher struct {
	Banding
	kernel      asm.Kernel
	width       asm.Width
	perBand     int      // multipliers
	multipliers []uint32 // padded to a multiple of asm.Lanes
}

// NewHasher draws the functions, for sets of at most longest shingles, or of
// any size if that is zero. Each row gets its own odd multiplier: rows derived
// from one another would be correlated, and lose recall.
func NewHasher(b Banding, longest int, seed uint64, kernel asm.Kernel) *Hasher {
	h := &Hasher{Banding: b, kernel: kernel}
	h.width, h.perBand = layout(b.Rows, longest)
	h.multipliers = make([]uint32, (b.Bands*h.perBand+asm.Lanes-1)/asm.Lanes*asm.Lanes)
	for i := range h.multipliers {
		h.multipliers[i] = uint32(shingle.Mix(shingle.Mix(seed)+uint64(i+1))>>32) | bothOdd
	}
	if h.width == asm.Halves && b.Rows%2 == 1 {
		for band := range b.Bands {
			h.multipliers[band*h.perBand] &= 0xFFFF << (band % 2 * 16) // zero is no row
		}
	}
	return h
}

// layout takes 16-bit rows where chance agreements cannot fill the buckets: the
// minimum of n such values has 15 - log n bits, and a band needs enough of those.
func layout(rows, longest int) (_ asm.Width, multipliers int) {
	if rows >= 3 && 0 < longest && longest <= 512 {
		return asm.Halves, (rows + 1) / 2
	}
	return asm.Whole, rows
}

// bothOdd keeps a half from being zero, which would be the minimum of every row.
const bothOdd = 0x10001

// narrow appends the 32 bits of each shingle that the kernels work on.
func narrow(hashes []uint32, set []uint64) []uint32 {
	hashes = slices.Grow(hashes, len(set))
	added := hashes[len(hashes):][:len(set)]
	for i, h := range set {
		added[i] = uint32(h>>32) | bothOdd
	}
	return hashes[:len(hashes)+len(set)]
}

// Signature returns the minimum of every row over a set that is not empty.
func (h *Hasher) Signature(set []uint64) []uint32 {
	minima := h.minimaOf(set)
	if h.width == asm.Whole {
		return minima
	}
	var rows []uint32
	for i, both := range minima {
		for _, half := range [...]uint32{0xFFFF, 0xFFFF << 16} {
			if h.multipliers[i]&half != 0 {
				rows = append(rows, both&half)
			}
		}
	}
	return rows
}

// minimaOf returns one word for each multiplier.
func (h *Hasher) minimaOf(set []uint64) []uint32 {
	minima := make([]uint32, len(h.multipliers))
	h.sign(minima, narrow(nil, set))
	return minima[:h.Bands*h.perBand]
}

func (h *Hasher) sign(minima, hashes []uint32) {
	for i := 0; i < len(h.multipliers); i += asm.Lanes {
		h.kernel.Minima((*[asm.Lanes]uint32)(minima[i:]), hashes, (*[asm.Lanes]uint32)(h.multipliers[i:]), h.width)
	}
}

func (h *Hasher) batchKeys(keys *Step, steps []Step, band int) {
	h.kernel.BandKeys(keys, steps, h.multipliers[band*h.perBand:][:h.perBand], h.width)
}

func bandKey(minima []uint32) (key uint32) {
	for _, minimum := range minima {
		key = asm.Fold(key, minimum)
	}
	return key
}
