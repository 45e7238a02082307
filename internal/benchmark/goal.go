//go:build linux

package main

import (
	"fmt"
	"strings"
)

// A goal holds the figures that a job must not exceed. Zero is no bound.
type goal struct {
	units     float64
	ratio     float64 // to the baseline's time
	mebibytes float64
}

func (g goal) limit() string { return fmt.Sprintf("%gMiB", g.mebibytes) }

// judge lists the bounds, and marks those that are missed.
func (g goal) judge(units, ratio, mebibytes float64) string {
	var bounds []string
	check := func(bound, measured float64, unit string) {
		if measured > bound && bound > 0 {
			bounds = append(bounds, fmt.Sprintf("**%g %s: missed**", bound, unit))
		} else if bound > 0 {
			bounds = append(bounds, fmt.Sprintf("%g %s", bound, unit))
		}
	}
	check(g.units, units, "U")
	check(g.ratio, ratio, "×")
	check(g.mebibytes, mebibytes, "MiB")
	return strings.Join(bounds, ", ")
}
