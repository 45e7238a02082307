package wording

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/neardup/neardup/internal/text/bank"
	"github.com/neardup/neardup/internal/text/normalize"
)

const separator = string(normalize.ColumnSeparator)

// firstOption matches the label of option A within a line.
var firstOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[\s\p{Zs}]|[?？。:：)）])[(（]?A[.．、)）]`)
})

// MayListOptions is false for most texts that have no options within a line.
func MayListOptions(text string) bool {
	for {
		at := strings.IndexByte(text, 'B')
		if at < 0 {
			return false
		}
		text = text[at+1:]
		if next, _ := utf8.DecodeRuneInString(text); strings.ContainsRune(".．、)）", next) {
			return true
		}
	}
}

// withOptionColumns makes a column of each option in a text such as "Which? A. this B. that".
func withOptionColumns(text string) string {
	const longestQuestion = 4000 // bytes
	if len(text) > longestQuestion || !MayListOptions(text) || strings.Contains(text, separator) {
		return text
	}
	at := firstOption().FindStringIndex(text)
	if at == nil {
		return text
	}
	options := bank.SplitOptions([]byte(text[at[1]:]), 1)
	if len(options) < 2 {
		return text
	}
	_, markLength := utf8.DecodeRuneInString(text[at[0]:])
	return strings.TrimSpace(text[:at[0]+markLength]) + separator + string(bytes.Join(options, []byte(separator)))
}

// sortOptions puts the columns after the first in an order of their own. The result lies in the scratch memory.
func (r *Reader) sortOptions(text normalize.Text) normalize.Text {
	var between normalize.Char
	r.columns = r.columns[:0]
	for rest := text; ; {
		end := slices.IndexFunc(rest, func(c normalize.Char) bool { return c.Rune() == normalize.ColumnSeparator })
		if end < 0 {
			r.columns = append(r.columns, rest)
			break
		}
		r.columns, between, rest = append(r.columns, rest[:end]), rest[end], rest[end+1:]
	}
	slices.SortFunc(r.columns[1:], slices.Compare)
	r.sorted = append(r.sorted[:0], r.columns[0]...)
	for _, option := range r.columns[1:] {
		r.sorted = append(append(r.sorted, between), option...)
	}
	return r.sorted
}

// optionReference matches an option that names others by their place or their letters.
var optionReference = sync.OnceValue(func() *regexp.Regexp {
	const letter, and = `[(（]?[A-H][)）]?`, `(?:[\s,，、+&/和与及或]|and|or|nor)`
	return regexp.MustCompile(`^(?:以上|上述|上面|以下|前述|前面?[两二三几]|后[两二三]|[前后]者|第[一二三四1-4][项个]|同上)|` +
		`^(?:这?[两二三]者|这?[两二三][项个种](?:都|均|皆|全))|` +
		`^(?i:both|neither|either)(?: of (?:them|these|those)| (?:is|are) .*|\.)?$|` +
		`(?i:\b(?:of|all) the (?:above|below|foregoing|preceding|previous|following)\b|^(?:all|none) above|` +
		`\b(?:first|last) (?:two|three) (?:options|answers|choices)\b)|^[a-h](?:(?:, ?| and | or )[a-h])+$|` +
		`^(?i:both |either |neither |only |仅|只有)?` + letter + `(?:` + and + `+` + letter + `)+(?:$|[\s。.都均皆全正]|only)|` +
		`^[A-H]{2,}(?:都|均|皆|全)|^(?i:both|either|neither) \(?[a-h]\)? `)
})

// labelInProse matches the label of an option within a sentence: 故选A, "why is option B wrong", 首都是（A）.
var labelInProse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[选選][项項择擇]?|答案?|除了?)[是为為:：\s】\]]*[A-H]+\b|` +
		`\b[A-H]+ ?(?:[选選]?[项項]|[对對错錯]|不?(?:正确|正確|符合)|is (?:correct|incorrect|right|wrong)\b)|` +
		`(?:^|[^A-Za-z])[(（\[【]\s*[A-H]+\s*[)）\]】]|` +
		`\b(?i:(?:option|answer|choice)s?(?: is| are)?:? ?\(?[a-h1-8])\b`)
})

// MentionsOption reports whether a text names an option by its label, and so holds only for one order of them.
func MentionsOption(text string) bool { return labelInProse().MatchString(width.Fold.String(text)) }

// ordering matches a stem that asks to put things in order.
var ordering = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`排[序列成好]|[顺順次]序|先[后後]|依次|[从從由].到.|(?i:\b(?:(?:re)?(?:order|arrang)|sequenc|rank|sort))`)
})

// AsksForOrder reports whether an answer of several letters to this stem is an order, and no choice.
func AsksForOrder(stem string) bool { return ordering().MatchString(stem) }

// OrderMatters reports whether the order of a question's options is part of what it says.
func OrderMatters(stem string, options []string) bool {
	return MentionsOption(stem) || slices.ContainsFunc(options, func(option string) bool {
		return MentionsOption(option) || optionReference().MatchString(strings.TrimSpace(option))
	})
}
