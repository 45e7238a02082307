package batch

import "errors"

// A Portion is one of the Count stretches of a file that tasks parse side by side. The zero value is the whole file.
type Portion struct{ Index, Count int }

// IsWhole reports whether it is the zero value.
func (p Portion) IsWhole() bool { return p.Count == 0 }

// of returns its range of n things.
func (p Portion) of(n int) (from, to int) {
	if p.IsWhole() {
		return 0, n
	}
	return n * p.Index / p.Count, n * (p.Index + 1) / p.Count
}

var errNeedsWhole = errors.New("it cannot be read in portions")

// NeedsWhole fails for a portion. It comes ahead of whatever goes through the whole file, which each task would repeat.
func (f *File) NeedsWhole() error {
	if f.Portion.IsWhole() {
		return nil
	}
	return errNeedsWhole
}

// A PortionFault stands in for Summary.FirstFault in a portion, which does not know how many lines precede it.
type PortionFault struct {
	Line int // from 1, or 0 if there is no fault
	Why  string
}
