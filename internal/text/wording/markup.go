package wording

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var entity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#?[[:alnum:]]{1,10};`) })

// enclosesText reports whether some tag is closed, as in a text that is surely written in HTML.
func enclosesText(text string) bool { return strings.Contains(text, "</") }

// spacersIn returns Plain.Spacers. Two texts that have different ones may be asking about just those.
func spacersIn(text string) string {
	if enclosesText(text) {
		return ""
	}
	var names []string
	for _, found := range tagsIn(text) {
		names = append(names, found.name)
	}
	for _, name := range entity().FindAllString(text, -1) {
		if meant := html.UnescapeString(name); !strings.ContainsFunc(meant, isVisible) {
			names = append(names, meant)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ",")
}

func isVisible(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }

// withoutMarkup returns a text without its tags and entities, unless it is about them.
// It also returns the parts that tags have stressed.
func withoutMarkup(text string) (plain, stressed string) {
	hasTag, hasEntity := strings.IndexByte(text, '<') >= 0, strings.IndexByte(text, '&') >= 0
	if !hasTag && !hasEntity {
		return text, ""
	}
	plain = text
	if hasTag {
		plain, stressed = withoutTags(text)
	}
	if hasEntity {
		plain = entity().ReplaceAllStringFunc(plain, func(name string) string {
			return strings.ReplaceAll(html.UnescapeString(name), "\u00a0", " ")
		})
	}
	if plain == text || isAboutMarkup(text, plain) {
		return text, ""
	}
	return strings.TrimSpace(plain), stressed
}

// latexAccent matches \"u, \"{u}, {\"u} and \c{c}.
var latexAccent = sync.OnceValue(func() *regexp.Regexp {
	const accent = `\\(?:(["'^~=.` + "`" +
		`]) ?(?:\{\\?([A-Za-z])\}|\\?([A-Za-z]))|([cvuHkr])(?:\{\\?([A-Za-z])\}| ([A-Za-z])))`
	return regexp.MustCompile(`\{` + accent + `\}|` + accent)
})

var latexMarks = strings.NewReplacer(`"`, "\u0308", "'", "\u0301", "^", "\u0302", "~", "\u0303", "=", "\u0304",
	".", "\u0307", "`", "\u0300", "c", "\u0327", "v", "\u030c", "u", "\u0306", "H", "\u030b", "k", "\u0328", "r",
	"\u030a")

// withAccents puts accented letters in place of their LaTeX.
func withAccents(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return latexAccent().ReplaceAllStringFunc(text, func(command string) string {
		parts := strings.Join(latexAccent().FindStringSubmatch(command)[1:], "") // the accent, and its letter
		return norm.NFC.String(parts[1:] + latexMarks.Replace(parts[:1]))
	})
}
