package memory

import "math"

// A Share is a part of a budget, from 0 to 1.
type Share float64

// Of returns the share of so many bytes.
func (s Share) Of(bytes int) int { return int(float64(s) * float64(bytes)) }

// Whole returns the least budget of which the share is so many bytes.
func (s Share) Whole(bytes int) int64 { return int64(math.Ceil(float64(bytes) / float64(s))) }
