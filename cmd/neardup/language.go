package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/base/phrase"
)

// inChinese is set only by the commands that the catalogue covers, so that no other mixes two languages.
var inChinese atomic.Bool

// followLocale picks the language of the messages, by POSIX's order of precedence.
func followLocale() {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	inChinese.Store(strings.HasPrefix(locale, "zh"))
}

// translate returns what the catalogue has for a text, or else the text.
func translate(english string) string {
	if !inChinese.Load() {
		return english
	}
	return cmp.Or(chinese()[english], english)
}

// words is fmt.Sprintf in the user's language.
func words(format string, args ...any) string {
	if translated := translate(format); translated != format {
		return fillChinese(translated, args...)
	}
	return fmt.Sprintf(format, args...) // as given, so that go vet checks the callers
}

// fillChinese leaves out the spaces of a format where Chinese turns out to stand on both sides.
func fillChinese(format string, args ...any) string {
	const space = "\x00" // which tells them from those of an argument
	parts := strings.Split(fmt.Sprintf(strings.ReplaceAll(format, " ", space), args...), space)
	for k, part := range parts[:len(parts)-1] {
		before, _ := utf8.DecodeLastRuneInString(part)
		after, _ := utf8.DecodeRuneInString(parts[k+1])
		if !unicode.Is(unicode.Han, before) || !unicode.Is(unicode.Han, after) {
			parts[k] += " "
		}
	}
	return strings.Join(parts, "")
}

// counted is phrase.Count in the user's language.
func counted(n int, noun string) string {
	if translated := translate(noun); translated != noun {
		return phrase.Number(n) + " " + translated
	}
	return phrase.Count(n, noun)
}

// duration is phrase.Duration in the user's language.
func duration(d time.Duration) string {
	if !inChinese.Load() {
		return phrase.Duration(d)
	}
	return chineseUnits().Replace(phrase.Duration(d))
}

func listed(items []string) string { return strings.Join(items, translate(", ")) }

// translateNote finds a reading note's format again by matching. The note arrives as finished
// English, since it also goes into the summary and between the processes of a run.
func translateNote(note string) string {
	if !inChinese.Load() {
		return note
	}
	for _, entry := range chineseNotes {
		pattern := "^(.+?): " + strings.ReplaceAll(regexp.QuoteMeta(entry.english), "%s", "(.+)") + "$"
		if match := regexp.MustCompile(pattern).FindStringSubmatch(note); match != nil {
			var args []any
			for _, arg := range match[2:] {
				args = append(args, arg)
			}
			return words("%s: %s", match[1], fmt.Sprintf(entry.chinese, args...))
		}
	}
	return note
}
