package sheet

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/report"
)

// A cell shows the value that it was written from, and fits no other unless it was rounded.
func FuzzCell(f *testing.F) {
	for _, row := range awkwardRows() {
		f.Add(row.ID, row.MatchID)
		f.Add(row.Text, row.MatchText)
	}
	f.Add("1,23457E+018", "1234567890123456781")
	f.Fuzz(func(t *testing.T, value, other string) {
		if !utf8.ValidString(value) {
			return
		}
		for _, saved := range []string{value, "'" + value, value + "\r\n", strings.ReplaceAll(value, "\x1f", string(report.Divider))} {
			c := parseCell(saved)
			if !c.fits(canonical(value)) || !c.shows(value) {
				t.Fatalf("%q is not taken for %q", saved, value)
			}
			if _, numeric := number(canonical(other)); c.fits(canonical(other)) && (!c.shows(other) || c.canonical != canonical(other) && !numeric) {
				t.Fatalf("%q is taken for %q", saved, other)
			}
		}
	})
}
