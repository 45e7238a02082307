// Package rank reads the numbers and dates of the column that --keep orders records by.
package rank

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/neardup/neardup/internal/corpus/source"
)

// A Measure is a number or a time, in two parts that compare in turn, because
// one float holds neither a 19-digit integer nor a date's nanoseconds.
type Measure struct {
	Coarse float64 // a number cut to its first digits, or whole seconds
	Fine   int64   // the digits that follow, or nanoseconds
}

const (
	coarseDigits = 15 // as many as a float always tells apart
	fineDigits   = 18

	// MaxDigits is the most that a number may have.
	MaxDigits = coarseDigits + fineDigits
)

// A Scale is a kind of value, as messages call it. Only measures on one scale
// can be compared.
type Scale string

// The scales.
const (
	NoValue   Scale = "no value"
	Unordered Scale = "neither number nor date"
	Number    Scale = "a number"
	localDate Scale = "a date without a time zone"
	zonedDate Scale = "a date with a time zone"
	clockTime Scale = "a time of day"
)

// A Reader reads one value after another.
type Reader struct {
	layouts []timeLayout // the latest to fit comes first
}

type timeLayout struct {
	text  string
	scale Scale
}

// emptyCells are the ways in which exports spell an empty cell.
var emptyCells = []string{"", `\N`, "null", "none", "na", "n/a", "#n/a", "nan", "nat"}

// Read returns the measure of a value, and the scale that it is on.
func (r *Reader) Read(value []byte) (Measure, Scale) {
	value = bytes.TrimSpace(value)
	text := source.View(value)
	spells := func(empty string) bool { return strings.EqualFold(text, empty) }
	if len(text) <= len("null") && slices.ContainsFunc(emptyCells, spells) {
		return Measure{Coarse: math.NaN()}, NoValue
	}
	switch text {
	case "true", "True", "TRUE":
		return Measure{Coarse: 1}, Number
	case "false", "False", "FALSE":
		return Measure{}, Number
	case "Infinity", "+Inf", "inf":
		return Measure{Coarse: math.Inf(1)}, Number
	case "-Infinity", "-Inf", "-inf":
		return Measure{Coarse: math.Inf(-1)}, Number
	}
	if m, ok := readNumber(text); ok {
		return m, Number
	}
	if r.layouts == nil {
		r.layouts = timeLayouts()
	}
	for i, layout := range r.layouts {
		if t, err := time.Parse(layout.text, text); err == nil {
			copy(r.layouts[1:], r.layouts[:i])
			r.layouts[0] = layout
			return Measure{float64(t.Unix()), int64(t.Nanosecond())}, layout.scale
		}
	}
	return Measure{}, Unordered
}

// readNumber takes decimal notation only: 1,234 means two things.
func readNumber(text string) (m Measure, ok bool) {
	var (
		room     [64]byte
		cut      = append(room[:0], text...)
		digits   int // from the first that is not 0
		exponent bool
		weight   = int64(1e18) // ten times that of the next fine digit
	)
	for i, c := range cut {
		switch {
		case c == 'e' || c == 'E':
			exponent = true
		case c == '.' || (c == '-' || c == '+') && (i == 0 || exponent):
		case c < '0' || c > '9':
			return m, false
		case exponent || c == '0' && digits == 0:
		default:
			digits++
			if digits > coarseDigits {
				weight /= 10
				if weight == 0 && c != '0' {
					return m, false
				}
				m.Fine, cut[i] = m.Fine+weight*int64(c-'0'), '0'
			}
		}
	}
	var err error
	m.Coarse, err = strconv.ParseFloat(string(cut), 64)
	if m.Coarse < 0 {
		m.Fine = -m.Fine
	}
	const leastNormal = 0x1p-1022 // below it, a float has fewer digits
	return m, err == nil && (digits == 0 || math.Abs(m.Coarse) >= leastNormal)
}

// timeLayouts has the year first in every date: 1/5/2024 means two days.
func timeLayouts() []timeLayout {
	layouts := []timeLayout{{"15:4:5", clockTime}, {"2006-1", localDate}, {"2006/1", localDate}, {"2006年1月", localDate}}
	for _, date := range [...]string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日"} {
		layouts = append(layouts, timeLayout{date, localDate})
		for _, clock := range [...]string{" 15:4:5", "T15:4:5", " 15:4", "T15:4"} {
			layouts = append(layouts, timeLayout{date + clock, localDate})
			for _, zone := range [...]string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
				layouts = append(layouts, timeLayout{date + clock + zone, zonedDate})
			}
		}
	}
	return layouts
}

// PlacesInOrder replaces each value with the number of distinct lesser ones.
func PlacesInOrder(coarse []float64, fine []int64) []float64 {
	type entry struct {
		Measure
		record int
	}
	entries := make([]entry, 0, len(coarse))
	for i := range coarse {
		if !math.IsNaN(coarse[i]) {
			entries = append(entries, entry{Measure{coarse[i], fine[i]}, i})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.Coarse != b.Coarse {
			return cmp.Compare(a.Coarse, b.Coarse)
		}
		return cmp.Compare(a.Fine, b.Fine)
	})
	place := 0.0
	for k, e := range entries {
		if k > 0 && e.Measure != entries[k-1].Measure {
			place++
		}
		coarse[e.record] = place
	}
	return coarse
}
