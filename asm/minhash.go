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

// Width says how a multiplier acts on a shingle hash.
type Width bool

const (
	// Whole makes one row of each multiplier: the product of the two words.
	Whole Width = false
	// Halves makes two rows for the same price, which suit only short sets: the
	// low halves are multiplied and minimised on their own, and so are the high.
	Halves Width = true
)

// BandKeys computes one band's key for each record of a batch. A step holds
// one shingle hash of every record. Neither steps nor multipliers may be empty.
func (k Kernel) BandKeys(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width) {
	_, _ = steps[0], multipliers[0]
	if k == Go {
		bandKeysGo(keys, steps, multipliers, w)
	} else {
		bandKeysVector(keys, steps, multipliers, w)
	}
}

func bandKeysGo(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width) {
	*keys = [Lanes]uint32{}
	for _, m := range multipliers {
		for lane := 0; lane < Lanes; lane += 4 {
			var minima [4]uint32
			if w == Whole {
				minima = leastOfLanes(steps, lane, math.MaxUint32, m)
			} else {
				minima = joinHalves(leastOfLanes(steps, lane, highHalf, m>>16), leastOfLanes(steps, lane, math.MaxUint32, m<<16))
			}
			for i, minimum := range minima {
				keys[lane+i] = Fold(keys[lane+i], minimum)
			}
		}
	}
}

func leastOfLanes(steps [][Lanes]uint32, lane int, mask, m uint32) [4]uint32 {
	var a, b, c, d uint32 = math.MaxUint32, math.MaxUint32, math.MaxUint32, math.MaxUint32
	for i := range steps {
		h := (*[4]uint32)(steps[i][lane&(Lanes-4):])
		a, b, c, d = min(a, h[0]&mask*m), min(b, h[1]&mask*m), min(c, h[2]&mask*m), min(d, h[3]&mask*m)
	}
	return [4]uint32{a, b, c, d}
}

// The twins compute the product of either half in the high half of a word.
const highHalf = 0xFFFF0000

func joinHalves(high, low [4]uint32) [4]uint32 {
	return [4]uint32{high[0] | low[0]>>16, high[1] | low[1]>>16, high[2] | low[2]>>16, high[3] | low[3]>>16}
}

// Minima applies Lanes multipliers to one long record: they lie across the
// lanes, so the record needs no others of its length. hashes may not be empty.
func (k Kernel) Minima(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width) {
	_ = hashes[0]
	if k == Go {
		minimaGo(minima, hashes, multipliers, w)
	} else {
		minimaVector(minima, hashes, multipliers, w)
	}
}

func minimaGo(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width) {
	for row := 0; row < Lanes; row += 4 {
		m, least := [4]uint32(multipliers[row:]), (*[4]uint32)(minima[row:])
		if w == Whole {
			*least = leastOfRows(hashes, math.MaxUint32, m[0], m[1], m[2], m[3])
		} else {
			*least = joinHalves(leastOfRows(hashes, highHalf, m[0]>>16, m[1]>>16, m[2]>>16, m[3]>>16),
				leastOfRows(hashes, math.MaxUint32, m[0]<<16, m[1]<<16, m[2]<<16, m[3]<<16))
		}
	}
}

func leastOfRows(hashes []uint32, mask, m0, m1, m2, m3 uint32) [4]uint32 {
	var a, b, c, d uint32 = math.MaxUint32, math.MaxUint32, math.MaxUint32, math.MaxUint32
	for _, h := range hashes {
		h &= mask
		a, b, c, d = min(a, h*m0), min(b, h*m1), min(c, h*m2), min(d, h*m3)
	}
	return [4]uint32{a, b, c, d}
}
