package wording

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/text/bank"
)

// bracketedLabel matches a question's number or marks in brackets.
var bracketedLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^[(（\[【] ?(?:\d{1,3}|(?:本小?题)?(?:满分|共)?\d{1,3}(?:\.\d)? ?(?:分|(?i:points?|marks?|pts?)))` +
			` ?[)）\]】][\s\p{Zs}]*`)
})

// afterValue matches what makes the number before it a value: an operator, a word that
// goes on with the sentence, or what German counts with a full stop.
var afterValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-+*/×÷=^<>＋－＝和与的式班号(（]|(?:is|are|and|or|of|Januar|Februar|März|April|Mai|` +
		`Juni|Juli|August|September|Oktober|November|Dezember|Jahrhundert|Klasse|Weltkrieg)\b)`)
})

// These match a text whose opening looks like a label, but may be a value.
var (
	// The first of a list, as in 3、x、5; and a coin, a stamp or a time, as in （5分）硬币.
	opensWithValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d+ ?、 ?[^\p{Han}\s、，,。]{1,8} ?[、，,和与及]|` +
			`^[(（\[【][\d.]+ ?分[)）\]】] ?(?:[硬纸紙钱錢铜銅][币幣]|[邮郵]票|面[值额額]|[钱錢钟鐘币幣是等比加减乘除])`)
	})
	opensWithQuarter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^Q[1-4]\D.*(?:(?:19|20)\d\d|季度|财报|营收|收入|利润|业绩|销[量售]|` +
			`(?i:\b(?:quarter|revenue|sales|earnings|profit|results|growth|budget|forecast|fy\d|gdp)))`)
	})
)

// withoutNumbering returns a text without the question number and the marks that open it.
func withoutNumbering(text string) string {
	rest := strings.TrimLeft(text, " \t")
	if mayBeNumbered(rest) {
		line := bank.Classify([]byte(rest))
		label := rest[:len(strings.TrimSpace(rest))-len(line.Text)]
		if line.Kind == bank.QuestionLine && line.Number > 0 && standsApart(label, string(line.Text)) {
			rest = string(line.Text)
		}
	}
	for opensWithBracket(rest) {
		label := bracketedLabel().FindString(rest)
		if label == "" || !standsApart(label, rest[len(label):]) {
			break
		}
		rest = rest[len(label):]
	}
	if len(rest) == len(text) || utf8.RuneCountInString(rest) < leastLeft || afterValue().MatchString(rest) {
		return text
	}
	start := strings.TrimLeft(text, " \t")
	if opensWithValue().MatchString(start) || opensWithQuarter().MatchString(start) {
		return text
	}
	return rest
}

// mayBeNumbered spares most texts the patterns.
func mayBeNumbered(text string) bool {
	const longestLabel = 16 // bytes
	start, digits := text[:min(len(text), longestLabel)], 0
	for digits < len(start) && isDigit(start[digits]) {
		digits++
	}
	switch {
	case digits > 0:
		next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[digits:], " "))
		return strings.ContainsRune(".．、)）", next)
	case strings.HasPrefix(start, "第"):
		return strings.ContainsAny(start, "题題")
	}
	return len(start) > 1 && start[0] == 'Q' && strings.ContainsAny(start, "0123456789")
}

// standsApart reports whether a label, with any spaces after it, is no part of the text that follows.
func standsApart(label, rest string) bool {
	bare := strings.TrimRightFunc(label, unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(bare)
	next, _ := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsDigit(last): // Q1 Revenue
		return false
	case len(bare) < len(label):
		return true
	case unicode.IsLetter(last): // 第3题怎么做
		return opensWithBracket(rest)
	case strings.HasSuffix(strings.TrimRight(bare, ")）]】"), "分"): // marks are no factor of what follows
		return true
	}
	return !unicode.IsDigit(next) && (next < 'a' || next > 'z') // 3、4月 and 163.com
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func opensWithBracket(text string) bool {
	return text != "" && (text[0] == '(' || text[0] == '[') || strings.HasPrefix(text, "（") ||
		strings.HasPrefix(text, "【")
}
