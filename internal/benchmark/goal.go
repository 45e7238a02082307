//go:build linux

package main

import (
	"fmt"
	"strings"
)

// A goal holds the figures that a job must reach. Zero is no bound.
type goal struct {
	units     float64
	ratio     float64 // to the baseline's time
	mebibytes float64
	lead      float64 // the least ratio, for a rival
}

func (g goal) limit() string { return fmt.Sprintf("%gMiB", g.mebibytes) }

// judge lists the bounds, and marks those that are missed.
func (g goal) judge(units, ratio, mebibytes float64) string {
	var bounds []string
	check := func(bound float64, isMissed bool, format string) {
		if text := fmt.Sprintf(format, bound); bound > 0 && isMissed {
			bounds = append(bounds, "**"+text+": missed**")
		} else if bound > 0 {
			bounds = append(bounds, text)
		}
	}
	check(g.units, units > g.units, "%g U")
	check(g.ratio, ratio > g.ratio, "%g ×")
	check(g.lead, ratio < g.lead, "at least %g ×")
	check(g.mebibytes, mebibytes > g.mebibytes, "%g MiB")
	return strings.Join(bounds, ", ")
}
