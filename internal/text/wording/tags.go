package wording

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// tag matches those that only lay a text out. A link, a picture, a table or a formula says something, and stays.
// Each attribute needs a value, so that "x<p and y>3" has no tag.
var tag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(/?)(p|div|br|hr|h[1-6]|li|ul|ol|center|blockquote|span|font|label|small|big|` +
		`b|strong|i|em|u|mark|sub|sup)((?:\s+[-\w:]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*)\s*/?>`)
})

const (
	lineTags     = " p div br hr h1 h2 h3 h4 h5 h6 li ul ol center blockquote "
	unpairedTags = " p br hr li "
)

func isAmong(name, names string) bool { return strings.Contains(names, " "+name+" ") }

// These match the attributes that do what a tag would.
var (
	scriptStyle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`vertical-align\s*:\s*(su[bp])`) })
	stressStyle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`underline|emphasis|border|background|color|bold|italic|class`)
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
	closing string // what the partner is written as
	stress  string // the kind that its text has, by this tag or one around it
}

// An untagger writes a text without its tags.
type untagger struct {
	plain, stressed strings.Builder
	open            []openTag
}

// withoutTags leaves a text as it is if a tag lacks its partner, as in "what does <b> do", or strikes words out.
func withoutTags(text string) (_, stressed string) {
	var u untagger
	from := 0
	for _, at := range tag().FindAllStringSubmatchIndex(text, -1) {
		u.write(text[from:at[0]])
		from = at[1]
		closes, name, attributes := at[3] > at[2], strings.ToLower(text[at[4]:at[5]]), text[at[6]:at[7]]
		if isAmong(name, lineTags) {
			u.plain.WriteByte('\n')
		}
		switch {
		case removingStyle().MatchString(attributes):
			return text, ""
		case isAmong(name, unpairedTags):
		case !closes:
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
	return u.plain.String() + text[from:], u.stressed.String()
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
	if stress, words := u.innermost().stress, strings.TrimSpace(text); stress != "" && words != "" {
		before := u.plain.String()[max(u.plain.Len()-reach, 0):]
		fmt.Fprintf(&u.stressed, "<%s %d>%s", stress, strings.Count(before, words), words)
	}
	u.plain.WriteString(text)
}

// begin takes an opening tag, and the text after it.
func (u *untagger) begin(name, attributes, rest string) {
	t := openTag{name: name, stress: u.innermost().stress}
	style := strings.ToLower(attributes)
	if script := scriptStyle().FindStringSubmatch(style); script != nil {
		name = script[1]
	}
	switch name {
	case "sup", "sub":
		t.closing = u.beginScript(name, rest)
	case "b", "strong":
		t.stress = "bold"
	case "i", "em":
		t.stress = "italic"
	case "u":
		t.stress = "underline"
	case "mark":
		t.stress = "background"
	case "span", "font":
		if kinds := stressStyle().FindAllString(style, mostKinds); kinds != nil {
			t.stress = strings.Join(kinds, " ")
		}
	}
	u.open = append(u.open, t)
}

// mostKinds bounds what is noted for each stretch of words within one tag.
const mostKinds = 4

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
