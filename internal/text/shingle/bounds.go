package shingle

import "math"

// Jaccard is the similarity of two sets of sizes a and b with shared members
// in common. The division is correctly rounded, so 7 of 10 equals 0.7.
func Jaccard(shared, a, b int) float64 {
	if shared <= 0 {
		return 0
	}
	return float64(shared) / float64(a+b-shared)
}

// Threshold is the least similarity of a match. Its bounds may let a pair
// through that does not match, but never stop one that does.
type Threshold float64

// safe lies below t by more than any rounding error. The outer conversion forbids
// fused multiply-adds, so that the bounds are the same on every processor.
func (t Threshold) safe() float64 { return float64(float64(t) * (1 - 1e-12)) }

// LeastOverlap is what matching sets of sizes a and b share.
func (t Threshold) LeastOverlap(a, b int) int {
	return int(float64(a+b)*t.safe()/(1+t.safe())) + 1
}

// LeastPartner is the size of the smallest set that one of size n can match.
func (t Threshold) LeastPartner(n int) int { return int(float64(n)*t.safe()) + 1 }

// DifferingShare bounds the members that only one of two matching sets has, as
// a share of their sizes added together.
func (t Threshold) DifferingShare() float64 { return (1 - t.safe()) / (1 + t.safe()) }

// LeastShare bounds what two matching sets share, as a share of their sizes added together.
func (t Threshold) LeastShare() float64 { return t.safe() / (1 + t.safe()) }

// LargestPartner is the size of the largest set that one of size n can match by sharing so many members.
func (t Threshold) LargestPartner(n, shared int) int {
	return int(min(float64(shared)/t.LeastShare(), math.MaxInt32)) - n
}
