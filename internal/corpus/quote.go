package corpus

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable replaces whatever could steer a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return utf8.RuneError
		}
		return r
	}, s)
}

// quote shows the start of a user's text in a message.
func quote(s string) string {
	const most = 40
	runes := 0
	for i := range s {
		if runes++; runes > most {
			return strconv.QuoteToGraphic(s[:i] + "…")
		}
	}
	return strconv.QuoteToGraphic(s)
}

// excerptBytes is the most that excerpt returns.
const excerptBytes = 1000

// excerpt returns enough of a value to serve as a name or a sample.
func excerpt(value []byte) string { return string(value[:min(len(value), excerptBytes)]) }

// some lists the first few items and counts the rest.
func some(items []string, few int) string {
	if len(items) <= few {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:few], ", "), len(items)-few)
}
