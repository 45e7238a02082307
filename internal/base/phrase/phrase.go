// Package phrase words numbers and commands for messages.
package phrase

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Number groups the digits of a count in threes.
func Number[T int | int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count gives a number with its noun, as in "1 record" and "2,000 records".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Size gives so many bytes as the option for memory takes them, rounded down.
func Size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprint(bytes, "B")
	}
	return fmt.Sprint(bytes>>20, "MiB")
}

// Duration gives a time to two or three digits.
func Duration(d time.Duration) string {
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", 1000*d.Seconds())
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// ShellLine joins words, quoting those that a POSIX shell would change.
func ShellLine(words ...string) string {
	plain := regexp.MustCompile(`^[\p{L}\p{N}_+:,./-][\p{L}\p{N}_+:,./=-]*$`)
	words = slices.Clone(words)
	for i, word := range words {
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
