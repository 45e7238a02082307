package wording

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// tag matches those that only lay a text out. A picture, a table or a formula says something, and stays.
var tag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(/?)(p|div|br|hr|h[1-6]|li|ul|ol|center|blockquote|span|font|label|small|big|` +
		`b|strong|i|em|u|mark|a|sub|sup)(?:[\s/][^<>]*)?>`)
})

var entity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#?[[:alnum:]]{1,10};`) })

// aboutMarkup matches the words that make tags or entities a text's subject.
var aboutMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:x?html5?|xml|css|tags?|entity|entities|markup)\b|标签|標籤|标记|標記|实体|實體|转义|网页|網頁`)
})

const (
	lineTags     = " p div br hr h1 h2 h3 h4 h5 h6 li ul ol center blockquote "
	unpairedTags = " p br hr li "
	stressTags   = " b strong i em u mark a sub "
)

func isAmong(name, names string) bool { return strings.Contains(names, " "+name+" ") }

// withoutMarkup returns a text without its tags and entities, unless it is about them.
// It also returns the parts that tags have stressed or linked.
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
	const longestAbout = 2000 // bytes; an article may well mention a tag
	if plain == text || len(plain) < longestAbout && aboutMarkup().MatchString(plain) {
		return text, ""
	}
	return strings.TrimSpace(plain), stressed
}

// withoutTags leaves a text as it is if a tag lacks its partner, as in "what does <b> do" or "a<b and c>d".
func withoutTags(text string) (_, stressed string) {
	var plain, stress strings.Builder
	open, stressing, from := map[string]int{}, 0, 0
	for _, at := range tag().FindAllStringSubmatchIndex(text, -1) {
		plain.WriteString(text[from:at[0]])
		if stressing > 0 {
			stress.WriteString(text[from:at[0]])
		}
		from = at[1]
		name, step := strings.ToLower(text[at[4]:at[5]]), 1-2*(at[3]-at[2])
		if !isAmong(name, unpairedTags) {
			open[name] += step
		}
		switch {
		case isAmong(name, lineTags):
			plain.WriteByte('\n')
		case name == "sup" && step > 0: // 10² is not 102
			plain.WriteByte('^')
		case isAmong(name, stressTags):
			stressing += step
			if name == "a" {
				stress.WriteString(text[at[5]:at[1]])
			}
		}
	}
	for _, count := range open {
		if count != 0 {
			return text, ""
		}
	}
	return plain.String() + text[from:], stress.String()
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
