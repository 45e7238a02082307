package wording

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// tag matches those that only lay a text out. A link, a picture, a table or a formula says something, and stays.
// Each attribute needs a value, so that "x<p and y>3" has no tag.
var tag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^<(/?)(p|div|br|hr|h[1-6]|li|ul|ol|center|blockquote|span|font|label|small|big|` +
		`b|strong|i|em|u|mark|sub|sup)((?:\s+[-\w:]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*)\s*/?>`)
})

// A foundTag is one that tag has matched.
type foundTag struct {
	from, to         int
	closes           bool
	name, attributes string // the name in lower case
}

// tagsIn shows the pattern only what stands between two angle brackets, since it is slow on a whole document.
func tagsIn(text string) (tags []foundTag) {
	for to := 0; ; {
		skipped := strings.IndexByte(text[to:], '<')
		if skipped < 0 {
			return tags
		}
		from := to + skipped
		length := strings.IndexAny(text[from+1:], "<>")
		if length < 0 {
			return tags
		}
		to = from + 1 + length
		if parts := tag().FindStringSubmatch(text[from : to+1]); parts != nil {
			tags = append(tags, foundTag{from, to + 1, parts[1] != "", strings.ToLower(parts[2]), parts[3]})
		}
	}
}

const (
	lineTags     = " p div br hr h1 h2 h3 h4 h5 h6 li ul ol center blockquote "
	unpairedTags = " p br hr li "
)

func isAmong(name, names string) bool { return strings.Contains(names, " "+name+" ") }

// These match the attributes that do what a tag would.
var (
	scriptStyle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`vertical-align\s*:\s*(su[bp])`) })
	// property matches an attribute, or a declaration within a style.
	property = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:style\s*=\s*["']?\s*)?([-\w]+)\s*(?::\s*([^;"']*)|=\s*["']?([^\s"']*))`)
	})
	// layoutProperty matches one that makes no words stand out.
	layoutProperty = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:style|id|lang|xml|dir|face|align|font-(?:family|size)|line-height|` +
			`text-(?:align|indent)|vertical-align|white-space|(?:margin|padding|mso|data)[-\w]*):|` +
			`:(?:normal|none|black|#000|#000000)$`)
	})
	removingStyle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)line-through|display\s*:\s*none`)
	})
)

// These match what follows the opening tag of a script that plain text writes without braces: H2O and x^2.
var (
	shortSubscript   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+</\w+>(?:\D|$)`) })
	shortSuperscript = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\d+|[A-Za-z])</\w+>(?:[^\w<&]|</|$)`)
	})
)

// An openTag waits for its partner.
type openTag struct {
	name    string
	closing string   // what the partner is written as
	stress  []string // the kinds that its text has, by this tag and those around it
}

// An untagger writes a text without its tags.
type untagger struct {
	plain, stressed strings.Builder
	open            []openTag
	ofLine          []string        // the stress by a tag that needs no partner
	stresses        map[string]bool // that any words have, where "" is none
}

// withoutTags leaves a text as it is if a tag lacks its partner, as in "what does <b> do", or strikes words out.
func withoutTags(text string) (_, stressed string) {
	tags := tagsIn(text)
	if tags == nil {
		return text, ""
	}
	u := untagger{stresses: map[string]bool{}}
	from := 0
	for _, found := range tags {
		u.write(text[from:found.from])
		from = found.to
		name, attributes := found.name, found.attributes
		if isAmong(name, lineTags) {
			u.plain.WriteByte('\n')
		}
		switch {
		case removingStyle().MatchString(attributes):
			return text, ""
		case name == "p" || name == "li":
			u.ofLine = stressBy(name, attributes)
		case isAmong(name, unpairedTags):
		case !found.closes:
			u.begin(name, attributes, text[from:])
		case u.innermost().name != name:
			return text, ""
		default:
			u.plain.WriteString(u.innermost().closing)
			u.open = u.open[:len(u.open)-1]
		}
	}
	if len(u.open) > 0 {
		return text, ""
	}
	u.write(text[from:])
	if len(u.stresses) == 1 && !strings.Contains(u.stressed.String(), "overline") { // no word stands out
		return u.plain.String(), ""
	}
	return u.plain.String(), u.stressed.String()
}

func (u *untagger) innermost() openTag {
	if len(u.open) == 0 {
		return openTag{}
	}
	return u.open[len(u.open)-1]
}

// write adds what stands between two tags. Of stressed words it notes which of their occurrences this is.
func (u *untagger) write(text string) {
	const reach = 1000 // bytes; looking further back would take quadratic time
	stress, words := strings.Join(merged(u.ofLine, u.innermost().stress), " "), strings.TrimSpace(text)
	if words == "" && text != "" && strings.Contains(stress, "underline") {
		words = "_" // a blank to fill in
	}
	if words != "" {
		u.stresses[stress] = true
	}
	if stress != "" && words != "" {
		before := u.plain.String()[max(u.plain.Len()-reach, 0):]
		fmt.Fprintf(&u.stressed, "<%s %d>%s", stress, strings.Count(before, words), words)
	}
	u.plain.WriteString(text)
}

// begin takes an opening tag, and the text after it.
func (u *untagger) begin(name, attributes, rest string) {
	t := openTag{name: name, stress: merged(u.innermost().stress, stressBy(name, attributes))}
	if script := scriptStyle().FindStringSubmatch(strings.ToLower(attributes)); script != nil {
		name = script[1]
	}
	if name == "sup" || name == "sub" {
		t.closing = u.beginScript(name, rest)
	}
	u.open = append(u.open, t)
}

// stressNames has one name for the tags and the properties that look alike.
var stressNames = map[string]string{
	"b": "bold", "strong": "bold", "font-weight:bold": "bold", "font-weight:700": "bold",
	"i": "italic", "em": "italic", "font-style:italic": "italic",
	"u": "underline", "text-decoration:underline": "underline",
	"mark": "mark", "big": "big", "small": "small",
}

// stressBy returns the kinds of stress that a tag gives. A property that is not known to be layout is one.
func stressBy(name, attributes string) (kinds []string) {
	if kind := stressNames[name]; kind != "" {
		kinds = append(kinds, kind)
	}
	for _, parts := range property().FindAllStringSubmatch(strings.ToLower(attributes), -1) {
		kind := parts[1] + ":" + strings.ReplaceAll(parts[2]+parts[3], " ", "")
		if !layoutProperty().MatchString(kind) && (parts[1] != "class" || !isAmong(name, lineTags)) {
			kinds = append(kinds, cmp.Or(stressNames[kind], kind[:min(len(kind), longestKind)]))
		}
	}
	return merged(kinds, nil)
}

// These bound what is noted for each stretch of words.
const mostKinds, longestKind = 8, 60

func merged(a, b []string) []string {
	kinds := slices.Concat(a, b)
	slices.Sort(kinds)
	kinds = slices.Compact(kinds)
	return kinds[:min(len(kinds), mostKinds)]
}

// beginScript shows where a script starts and ends, as LaTeX does: 10² is not 102, and 2ⁿ+1 is not 2ⁿ⁺¹.
func (u *untagger) beginScript(name, rest string) (closing string) {
	base, _ := utf8.DecodeLastRuneInString(u.plain.String())
	switch {
	case name == "sup" && shortSuperscript().MatchString(rest):
		u.plain.WriteString("^")
		return ""
	case name == "sup":
		u.plain.WriteString("^{")
	case !unicode.IsDigit(base) && shortSubscript().MatchString(rest):
		return ""
	default:
		u.plain.WriteString("_{")
	}
	return "}"
}
