package review

import (
	"math"
	"sort"
)

// doubt is how often a bound may fail.
const doubt = 0.05

// mostWrong bounds how many of a population's members are wrong, outside of a random
// sample in which some were. The bound is exact, from the hypergeometric distribution.
func mostWrong(population, sample, wrongInSample int) int {
	// It is one less than the least number that would make so good a sample too unlikely.
	return sort.Search(population-sample+1, func(outside int) bool {
		return chanceOfAtMost(wrongInSample, sample, wrongInSample+outside, population) <= doubt
	}) - 1
}

// chanceOfAtMost is that of drawing no more than some wrong members.
func chanceOfAtMost(drawn, sample, wrong, population int) (chance float64) {
	for k := max(0, sample-(population-wrong)); k <= drawn; k++ {
		chance += math.Exp(logChoices(wrong, k) +
			logChoices(population-wrong, sample-k) - logChoices(population, sample))
	}
	return chance
}

// logChoices is the logarithm of the number of ways to choose k of n.
func logChoices(n, k int) float64 {
	logFactorial := func(n int) float64 {
		log, _ := math.Lgamma(float64(n + 1))
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
