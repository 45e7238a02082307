// Package radix sorts 64-bit entries by a range of their bits.
package radix

import "math"

// Sort orders entries by the bits from low up to high, keeping equal ones in
// their order. spare is as long as entries. Sort returns both again, in
// whichever order leaves the result first.
func Sort[E ~uint64](entries, spare []E, low, high int) (sorted, rest []E) {
	const digitBits = 8
	if len(entries) < 2 {
		return entries, spare
	}
	for ; low < high; low += digitBits {
		shift, mask := uint(low)&63, uint8(1<<min(digitBits, high-low)-1)
		var next [1 << digitBits]uint32
		for _, e := range entries {
			next[uint8(e>>shift)&mask]++
		}
		var sum uint32
		for digit, count := range next[:int(mask)+1] {
			next[digit] = sum
			sum += count
		}
		for _, e := range entries {
			digit := uint8(e>>shift) & mask
			spare[next[digit]] = e
			next[digit]++
		}
		entries, spare = spare, entries
	}
	return entries, spare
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
