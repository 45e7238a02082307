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
	switch k {
	case Go:
		bandKeysGo(keys, steps, multipliers, w)
	case AVX512:
		bandKeysAVX512(keys, steps, multipliers, w)
	default:
		bandKeysVector(keys, steps, multipliers, w)
	}
}

// part is one row of a multiplier, as the twins compute it: a product of whole
// words, with that of either half in the high half, shifted back into place.
type part struct {
	mask, factor uint32
	shift        uint
}

func (w Width) parts() int {
	if w == Halves {
		return 2
	}
	return 1
}

func (w Width) part(m uint32, i int) part {
	switch {
	case w == Whole:
		return part{math.MaxUint32, m, 0}
	case i == 0:
		return part{0xFFFF0000, m >> 16, 0}
	}
	return part{math.MaxUint32, m << 16, 16}
}

func bandKeysGo(keys *[Lanes]uint32, steps [][Lanes]uint32, multipliers []uint32, w Width) {
	*keys = [Lanes]uint32{}
	for _, m := range multipliers {
		var minima [Lanes]uint32
		for i := range w.parts() {
			p := w.part(m, i)
			for lane := 0; lane < Lanes && p.factor != 0; lane += 4 {
				a, b, c, d := leastOfLanes(steps, lane, p.mask, p.factor)
				p.put((*[4]uint32)(minima[lane:]), a, b, c, d)
			}
		}
		for lane, minimum := range &minima {
			keys[lane] = Fold(keys[lane], minimum)
		}
	}
}

func (p part) put(minima *[4]uint32, a, b, c, d uint32) {
	shift := p.shift % 32
	minima[0] |= a >> shift
	minima[1] |= b >> shift
	minima[2] |= c >> shift
	minima[3] |= d >> shift
}

func leastOfLanes(steps [][Lanes]uint32, lane int, mask, m uint32) (a, b, c, d uint32) {
	a, b, c, d, lane = math.MaxUint32, math.MaxUint32, math.MaxUint32, math.MaxUint32, lane&(Lanes-4)
	for i := range steps {
		h := (*[4]uint32)(steps[i][lane : lane+4])
		a, b, c, d = min(a, h[0]&mask*m), min(b, h[1]&mask*m), min(c, h[2]&mask*m), min(d, h[3]&mask*m)
	}
	return a, b, c, d
}

// Minima applies Lanes multipliers to one long record: they lie across the
// lanes, so the record needs no others of its length. hashes may not be empty.
func (k Kernel) Minima(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width) {
	_ = hashes[0]
	switch k {
	case Go:
		minimaGo(minima, hashes, multipliers, w)
	case AVX512:
		minimaAVX512(minima, hashes, multipliers, w)
	default:
		minimaVector(minima, hashes, multipliers, w)
	}
}

func minimaGo(minima *[Lanes]uint32, hashes []uint32, multipliers *[Lanes]uint32, w Width) {
	*minima = [Lanes]uint32{}
	for lane := 0; lane < Lanes; lane += 4 {
		for i := range w.parts() {
			of := func(k int) part { return w.part(multipliers[lane+k], i) }
			a, b, c, d := leastOfRows(hashes, of(0).mask, of(0).factor, of(1).factor, of(2).factor, of(3).factor)
			of(0).put((*[4]uint32)(minima[lane:]), a, b, c, d)
		}
	}
}

func leastOfRows(hashes []uint32, mask, m0, m1, m2, m3 uint32) (a, b, c, d uint32) {
	a, b, c, d = math.MaxUint32, math.MaxUint32, math.MaxUint32, math.MaxUint32
	for _, h := range hashes {
		h &= mask
		a, b, c, d = min(a, h*m0), min(b, h*m1), min(c, h*m2), min(d, h*m3)
	}
	return a, b, c, d
}
