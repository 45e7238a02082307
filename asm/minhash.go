package asm

import "math"

// Lanes is the number of records in a column-major batch.
const Lanes = 32

const foldMultiplier = 0x9E3779B1

// Fold adds one row's minimum to a band key, which starts at zero. The lowest
// bit of a key is always clear, for the caller's use.
func Fold(key, minimum uint32) uint32 {
	key = (key + minimum) * foldMultiplier
	return (key ^ key>>15) << 1
}

// BandKeys computes one band's key for each record of a batch. A step holds
// one shingle hash of every record, and each multiplier is one row: its hash
// function is the product with it. Neither steps nor multipliers may be empty.
func (k Kernel) BandKeys(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32) {
	_, _ = steps[0], multipliers[0]
	if k == Go {
		bandKeysGo(keys, steps, multipliers)
	} else {
		bandKeysVector(keys, steps, multipliers)
	}
}

func bandKeysGo(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32) {
	*keys = [Lanes]uint32{}
	for _, m := range multipliers {
		for lane := 0; lane <= Lanes-4; lane += 4 {
			var a, b, c, d uint32 = math.MaxUint32, math.MaxUint32, math.MaxUint32, math.MaxUint32
			for i := range steps {
				h := (*[4]uint32)(steps[i][lane:])
				a, b, c, d = min(a, h[0]*m), min(b, h[1]*m), min(c, h[2]*m), min(d, h[3]*m)
			}
			key := (*[4]uint32)(keys[lane:])
			*key = [4]uint32{Fold(key[0], a), Fold(key[1], b), Fold(key[2], c), Fold(key[3], d)}
		}
	}
}

// Minima computes Lanes rows for one long record: the rows lie across the
// lanes, so the record needs no others of its length. hashes may not be empty.
func (k Kernel) Minima(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32) {
	_ = hashes[0]
	if k == Go {
		minimaGo(minima, hashes, multipliers)
	} else {
		minimaVector(minima, hashes, multipliers)
	}
}

func minimaGo(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32) {
	for row := 0; row <= Lanes-4; row += 4 {
		m := [4]uint32(multipliers[row:])
		var a, b, c, d uint32 = math.MaxUint32, math.MaxUint32, math.MaxUint32, math.MaxUint32
		for _, h := range hashes {
			a, b, c, d = min(a, h*m[0]), min(b, h*m[1]), min(c, h*m[2]), min(d, h*m[3])
		}
		*(*[4]uint32)(minima[row:]) = [4]uint32{a, b, c, d}
	}
}
