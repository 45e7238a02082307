package wording

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file tells a text that asks about markup from one that is merely written in it. Every
// text with a tag comes here, so it looks at single words rather than search for long patterns.

// longestAbout is the bytes past which a text is not taken to ask about its own form. An article
// may well mention a tag, or traditional characters.
const longestAbout = 2000

// isAboutMarkup takes a text with its markup, and without.
func isAboutMarkup(text, plain string) bool {
	return len(plain) < longestAbout && (namesMarkup(plain) || !enclosesText(text) && mentionsMarkup(text))
}

func namesMarkup(text string) bool {
	words := []string{"html", "xhtml", "html5", "xhtml5", "xml", "css", "tag", "tags", "entity", "entities", "markup"}
	for word := range strings.FieldsFuncSeq(text, isNoWordCharacter) {
		if isOneOf(word, words...) {
			return true
		}
	}
	return containsOneOf(text, "标签", "標籤", "标记", "標記", "实体", "實體", "转义", "网页", "網頁")
}

var bareMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?\w+ ?/?>|&#?\w+;`) })

// mentionsMarkup reports whether a tag or an entity stands in a sentence as a word would.
func mentionsMarkup(text string) bool {
	return slices.ContainsFunc(bareMarkup().FindAllStringIndex(text, -1), func(at []int) bool {
		before, markup, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
		// Other entities stand for letters and signs, and so are words in any sentence.
		isSpacer := markup[0] == '<' || isOneOf(markup, "&nbsp;", "&ensp;", "&emsp;", "&thinsp;")
		return isEnglishMention(before, after, isSpacer) || isChineseMention(before, after, isSpacer) ||
			endsWithOneOf(before, `"`, "“", "'", "‘") && startsWithOneOf(after, `"`, "”", "'", "’")
	})
}

func isEnglishMention(before, after string, isSpacer bool) bool {
	earlier, spaceBefore := strings.CutSuffix(before, " ")
	later, spaceAfter := strings.CutPrefix(after, " ")
	previous := earlier[len(strings.TrimRightFunc(earlier, isWordCharacter)):]
	next := later[:len(later)-len(strings.TrimLeftFunc(later, isWordCharacter))]
	last, _ := utf8.DecodeLastRuneInString(earlier)
	first, _ := utf8.DecodeRuneInString(later)
	switch {
	case spaceBefore && spaceAfter && isOneOf(previous, "does"):
		return true
	case !isSpacer:
		return false
	case spaceAfter && isOneOf(next, "do", "does", "mean", "means", "is", "in", "for", "and", "or", "vs") &&
		(before == "" || spaceBefore && unicode.IsLetter(last)):
		return true
	}
	return spaceBefore && isOneOf(previous, "is", "does", "of", "use", "using", "and", "or", "vs") &&
		(after == "" || spaceAfter && unicode.IsLetter(first) || startsWithOneOf(after, "?", "."))
}

func isChineseMention(before, after string, isSpacer bool) bool {
	after = strings.TrimPrefix(after, " ")
	return endsWithOneOf(strings.TrimSuffix(before, " "), "什么是", "什麼是", "使用") ||
		(isSpacer || before == "") && startsWithOneOf(after, "是", "的", "表示", "代表") ||
		isSpacer && startsWithOneOf(after, "和", "与", "與", "有什", "有何", "怎么用", "怎麼用")
}

func isWordCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}

func isNoWordCharacter(r rune) bool { return !isWordCharacter(r) }

// isOneOf takes no heed of case.
func isOneOf(word string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}

func containsOneOf(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func startsWithOneOf(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

func endsWithOneOf(text string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}
