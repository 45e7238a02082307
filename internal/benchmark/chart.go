//go:build linux

package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

// The chart has no background, so its colours must show on white and on black.
const (
	inkColour    = "#747d88"
	accentColour = "#2680eb"
)

// The layout, in pixels.
const (
	chartWidth          = 720
	namesRight          = 190
	plotLeft, plotRight = 240, 670
	plotTop             = 26
	lineHeight          = 17
	panelGap            = 14
)

// A panel holds the programs that ran on one input, neardup first.
type panel struct {
	input string
	dots  []dot
}

type dot struct {
	program string
	units   float64
}

func writeChart(path string, jobs []job, r *results) error {
	var panels []panel
	for _, j := range jobs {
		o := r.outcomes[j.command]
		if !j.isRival() || !j.listsPairs() || !o.timed() || !r.outcomes[j.baseline()].timed() {
			continue
		}
		if !slices.ContainsFunc(panels, func(p panel) bool { return p.input == j.input() }) {
			panels = append(panels, panel{j.input(), []dot{{"neardup", r.outcomes[j.baseline()].over(&r.unit)}}})
		}
		program := "reference"
		if j.isPeer() {
			program = j.program()
		}
		last := &panels[len(panels)-1]
		last.dots = append(last.dots, dot{program, o.over(&r.unit)})
	}
	if len(panels) == 0 {
		return errors.New("no chart: no peer was timed")
	}
	return os.WriteFile(path, []byte(draw(panels)), 0o666)
}

// draw uses dots, since the length of a bar means nothing on a logarithmic axis.
func draw(panels []panel) string {
	var low, high float64 // the powers of ten at the ends of the axis
	bottom := plotTop
	for _, p := range panels {
		bottom += len(p.dots)*lineHeight + panelGap
		for _, d := range p.dots {
			low, high = min(low, math.Floor(math.Log10(d.units))), max(high, math.Ceil(math.Log10(d.units)))
		}
	}
	x := func(units float64) float64 { return plotLeft + (math.Log10(units)-low)/(high-low)*(plotRight-plotLeft) }

	var b strings.Builder
	add := func(format string, values ...any) { fmt.Fprintf(&b, format+"\n", values...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="system-ui, sans-serif" font-size="12" fill="%s">`,
		chartWidth, bottom+42, inkColour)
	add(`<title>Time to list all pairs: neardup beside its peers</title>`)
	for power := low; power <= high; power++ {
		units := math.Pow(10, power)
		add(`<path d="M%.1f %dV%d" stroke="%s" opacity=".2"/>`, x(units), plotTop, bottom, inkColour)
		add(`<text x="%.1f" y="%d" text-anchor="middle">%g</text>`, x(units), bottom+15, units)
	}
	add(`<path d="M%.1f %dV%d" stroke="%s" stroke-dasharray="4 3"/>`, x(1), plotTop-4, bottom, inkColour)
	add(`<text x="%.1f" y="%d" text-anchor="middle">1 U: sort -u on a million questions</text>`, x(1), plotTop-10)
	add(`<text x="%d" y="%d" text-anchor="middle">Time to list all pairs, in U (logarithmic; less is better)</text>`,
		(plotLeft+plotRight)/2, bottom+35)

	y := plotTop
	for _, p := range panels {
		add(`<path d="M8 %dH%d" stroke="%s" opacity=".2"/>`, y, plotRight, inkColour)
		name, _, _ := strings.Cut(p.input, ".")
		add(`<text x="8" y="%d" font-weight="600">%s</text>`, y+lineHeight+2, name)
		for i, d := range p.dots {
			y += lineHeight
			style := ""
			if i == 0 {
				style = fmt.Sprintf(` fill="%s" font-weight="600"`, accentColour)
			}
			// A figure stands on the side away from the line at 1 U.
			anchor, offset := "start", 9.0
			if d.units < 1 {
				anchor, offset = "end", -offset
			}
			add(`<g%s>`, style)
			add(`<text x="%d" y="%d" text-anchor="end">%s</text>`, namesRight, y+2, d.program)
			add(`<circle cx="%.1f" cy="%d" r="4.5"/>`, x(d.units), y-2)
			add(`<text x="%.1f" y="%d" text-anchor="%s">%s</text></g>`, x(d.units)+offset, y+2, anchor, figure(d.units))
		}
		y += panelGap
	}
	add(`</svg>`)
	return b.String()
}
