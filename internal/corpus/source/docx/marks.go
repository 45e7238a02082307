package docx

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// marks are the kinds of formatting that change what a text says.
type marks uint8

const (
	underlined marks = 1 << iota
	waved
	doubled
	dotted
	struck
	boxed
	raised
	lowered
)

// spellings has what opens and closes each mark, in the order of their bits.
// An underline is not <u>, which the search for rewordings takes for mere layout.
var spellings = [...]struct{ opens, closes string }{
	{"<line>", "</line>"}, {"<wave>", "</wave>"}, {"<double>", "</double>"}, {"<dot>", "</dot>"},
	{"<s>", "</s>"}, {"<box>", "</box>"}, {"^{", "}"}, {"_{", "}"},
}

func marksOf(setting func(name string) *node) (m marks) {
	switch line := setting("u"); {
	case !line.isOn() || line.attr("val") == "": // a colour alone draws no line
	case strings.HasPrefix(line.attr("val"), "wav"):
		m = waved
	case line.attr("val") == "double":
		m = doubled
	default:
		m = underlined
	}
	if setting("em").isOn() {
		m |= dotted
	}
	if setting("strike").isOn() || setting("dstrike").isOn() {
		m |= struck
	}
	if setting("bdr").isOn() {
		m |= boxed
	}
	switch setting("vertAlign").attr("val") {
	case "superscript":
		m |= raised
	case "subscript":
		m |= lowered
	}
	return m
}

// A span is some text with the same marks throughout.
type span struct {
	text  string
	marks marks
}

// spell joins spans. Word cuts runs anywhere, which must not show.
func spell(spans []span) string {
	var out strings.Builder
	for len(spans) > 0 {
		var text strings.Builder
		m := spans[0].marks
		for len(spans) > 0 && spans[0].marks == m {
			text.WriteString(spans[0].text)
			spans = spans[1:]
		}
		rest := text.String()
		if m != 0 && m < raised && (out.Len() == 0 || strings.HasSuffix(out.String(), "\n")) {
			// A label behind a tag would no longer start a question or an option.
			label := typedLabel().FindString(rest)
			if label != "" && strings.TrimSpace(rest[len(label):]) != "" {
				out.WriteString(label)
				rest = rest[len(label):]
			}
		}
		out.WriteString(marked(rest, m))
	}
	return out.String()
}

var typedLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s\p{Zs}]*[(（]?(?:\d{1,6}|[A-Ja-jＡ-Ｊ])[.．、)）] *`)
})

func marked(text string, m marks) string {
	if strings.TrimFunc(text, unicode.IsSpace) == "" {
		if m&(underlined|waved|doubled) != 0 {
			return "____" // a blank to fill in
		}
		return text
	}
	for bit := len(spellings) - 1; bit >= 0; bit-- {
		if m&(1<<bit) != 0 {
			text = spellings[bit].opens + text + spellings[bit].closes
		}
	}
	return text
}
