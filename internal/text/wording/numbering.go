package wording

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/text/bank"
)

// bracketedLabel matches a question's number or marks in brackets.
var bracketedLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`^[(（\[【] ?(?:\d{1,3}|(?:本小?题)?(?:满分|共)?\d{1,3}(?:\.\d)? ?(?:分|(?i:points?|marks?|pts?)))` +
			` ?[)）\]】][\s\p{Zs}]*`)
})

// afterValue matches what makes the number before it a value: an operator, or what German counts with a full stop.
var afterValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-+*/×÷=^<>＋－＝和与的式(（]|(?:Januar|Februar|März|April|Mai|Juni|Juli|August|` +
		`September|Oktober|November|Dezember|Jahrhundert|Klasse|Weltkrieg)\b)`)
})

// withoutNumbering returns a text without the question number and the marks that open it.
func withoutNumbering(text string) string {
	rest := strings.TrimLeft(text, " \t")
	if mayBeNumbered(rest) {
		line := bank.Classify([]byte(rest))
		if line.Kind == bank.QuestionLine && line.Number > 0 && !followsClosely(rest, len(line.Text)) {
			rest = string(line.Text)
		}
	}
	for opensWithBracket(rest) {
		label := bracketedLabel().FindString(rest)
		if label == "" {
			break
		}
		rest = rest[len(label):]
	}
	if len(rest) == len(text) || utf8.RuneCountInString(rest) < leastLeft || afterValue().MatchString(rest) {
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

// followsClosely reports whether a number stands right after a label, as in 3、4月.
func followsClosely(text string, restLength int) bool {
	at := len(strings.TrimSpace(text)) - restLength
	return restLength > 0 && isDigit(text[at]) && text[at-1] != ' '
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func opensWithBracket(text string) bool {
	return text != "" && (text[0] == '(' || text[0] == '[') || strings.HasPrefix(text, "（") ||
		strings.HasPrefix(text, "【")
}
