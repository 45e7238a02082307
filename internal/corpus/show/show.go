// Package show makes a user's text safe and short enough for a message.
package show

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable replaces whatever could steer a terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return utf8.RuneError
		}
		return r
	}, s)
}

// Quote shows the start of a user's text in a message.
func Quote(s string) string {
	const most = 40
	runes := 0
	for i := range s {
		runes++
		if runes > most {
			return strconv.QuoteToGraphic(s[:i] + "…")
		}
	}
	return strconv.QuoteToGraphic(s)
}

// ExcerptBytes is the most that excerpt returns.
const ExcerptBytes = 1000

// Excerpt returns enough of a value to serve as a name or a sample.
func Excerpt(value []byte) string { return string(value[:min(len(value), ExcerptBytes)]) }

// Some lists the first few items and counts the rest.
func Some(items []string, few int) string {
	if len(items) <= few {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:few], ", "), len(items)-few)
}
