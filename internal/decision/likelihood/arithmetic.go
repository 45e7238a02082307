package likelihood

import "math"

// The functions of package math, and a product that is fused with a sum, give other
// last bits on other processors. These give the same, so that reports do.

// times is a product that is rounded before it is added to anything.
func times(a, b float64) float64 { return float64(a * b) }

// log2 is exact for powers of two, and within 0.01 between them.
func log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	above := times(2, fraction) - 1
	return float64(exponent-1) + times(above, 1.3466-times(0.3466, above))
}

// logistic turns log odds into a probability.
func logistic(logOdds float64) float64 {
	const squarings = 8
	power := 1 + times(math.Abs(logOdds), 1.0/(1<<squarings))
	for range squarings {
		power = times(power, power)
	}
	if logOdds < 0 {
		return 1 / (1 + power)
	}
	return 1 - 1/(1+power)
}
