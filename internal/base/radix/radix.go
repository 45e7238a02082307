// Package radix sorts 64-bit entries by a range of their bits.
package radix

import "math"

// Sort orders entries by the bits from low up to high, keeping equal ones in
// their order. spare is as long as entries. Sort returns both again, in
// whichever order leaves the result first.
func Sort[E ~uint64](entries, spare []E, low, high int) (sorted, rest []E) {
	if len(entries) < 2 {
		return entries, spare
	}
	for low < high {
		var counts [digitsAtOnce]digits
		count(&counts, entries, uint(low), 1<<min(high-low, digitsAtOnce*digitBits)-1)
		for k := 0; k < digitsAtOnce && low < high; k, low = k+1, low+digitBits {
			mask := uint8(1<<min(digitBits, high-low) - 1)
			var sum uint32
			for digit, count := range counts[k][:int(mask)+1] {
				counts[k][digit] = sum
				sum += count
			}
			scatter(&counts[k], spare, entries, uint(low), mask)
			entries, spare = spare, entries
		}
	}
	return entries, spare
}

const digitBits, digitsAtOnce = 8, 3

// digits has a number for each. The loops over it are kept apart, so that their variables stay in registers.
type digits [1 << digitBits]uint32

//go:noinline
func count[E ~uint64](counts *[digitsAtOnce]digits, entries []E, shift uint, mask E) {
	_ = counts[0]
	for _, e := range entries {
		bits := e >> (shift & 63) & mask
		counts[0][uint8(bits)]++
		counts[1][uint8(bits>>digitBits)]++
		counts[2][uint8(bits>>(2*digitBits))]++
	}
}

//go:noinline
func scatter[E ~uint64](next *digits, to, entries []E, shift uint, mask uint8) {
	_ = next[0]
	for _, e := range entries {
		place := &next[uint8(e>>(shift&63))&mask]
		at := *place
		*place, to[at] = at+1, e
	}
}

// Descending maps greater numbers to lesser keys, and NaN to the greatest.
func Descending(f float64) uint64 {
	switch {
	case math.IsNaN(f):
		return math.MaxUint64
	case f < 0:
		return math.Float64bits(f)
	}
	return math.MaxInt64 - math.Float64bits(math.Abs(f))
}
