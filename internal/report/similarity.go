package report

import "math"

// millionths rounds a similarity, which lies between 0 and 1, as %.6f does.
func millionths(similarity float64) uint32 {
	scaled := float64(similarity * 1e6)
	rounded := math.RoundToEven(scaled)
	if math.Abs(scaled-rounded) == 0.5 {
		// The product was itself rounded; what it lost breaks the tie.
		if lost := math.FMA(similarity, 1e6, -scaled); lost != 0 {
			rounded = scaled + math.Copysign(0.5, lost)
		}
	}
	return uint32(rounded)
}

// appendSimilarity prints six decimals, at a fraction of strconv's cost.
func appendSimilarity(dst []byte, similarity float64) []byte {
	n := millionths(similarity)
	digit := func(place uint32) byte { return '0' + byte(n/place%10) }
	return append(dst, digit(1e6), '.', digit(1e5), digit(1e4), digit(1e3), digit(100), digit(10), digit(1))
}
