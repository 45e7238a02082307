package xlsx

import (
	"strings"
	"unicode/utf8"
)

// A token is one piece of a formula. Joined, the tokens are the formula again.
type token struct {
	kind   tokenKind
	prefix string // the sheet as it is written, with its !
	text   string // what follows the prefix
	area   area   // of a reference
}

type tokenKind uint8

const (
	symbolToken    tokenKind = iota // an operator, bracket, space or error
	stringToken                     // with its quotes
	functionToken                   // without the bracket that follows
	referenceToken                  // a cell or range
	nameToken                       // a defined name, a table with its [columns], or a constant
)

func tokenize(formula string) []token {
	var tokens []token
	for formula != "" {
		t, size := nextToken(formula)
		tokens = append(tokens, t)
		formula = formula[size:]
	}
	return tokens
}

func nextToken(s string) (t token, size int) {
	if s[0] == '"' {
		size = quotedSize(s)
		return token{kind: stringToken, text: s[:size]}, size
	}
	if strings.HasPrefix(s, "#REF!") {
		return token{text: "#REF!"}, len("#REF!")
	}
	t.prefix = s[:prefixSize(s)]
	rest := s[len(t.prefix):]
	word := rest[:wordSize(rest)]
	rest = rest[len(word):]
	t.text = word
	size = len(t.prefix) + len(word)
	switch {
	case size == 0:
		return token{text: s[:1]}, 1
	case word == "":
		return t, size
	case strings.HasPrefix(rest, "("):
		t.kind = functionToken
		return t, size
	}
	if after, isRange := strings.CutPrefix(rest, ":"); isRange {
		end := strings.TrimPrefix(after, t.prefix) // some write S!A1:S!B2
		second := end[:wordSize(end)]
		end = end[len(second):]
		a, ok := parseArea(word + ":" + second)
		if ok && !strings.HasPrefix(end, "(") && !strings.HasPrefix(end, "!") {
			size = len(s) - len(end)
			return token{referenceToken, t.prefix, s[len(t.prefix):size], a}, size
		}
	}
	t.kind = nameToken
	if a, ok := parseArea(word); ok {
		t.kind, t.area = referenceToken, a
	}
	return t, size
}

// quotedSize measures the quoted text that s starts with. A doubled quote is part of it.
func quotedSize(s string) int {
	for i := 1; i < len(s); i++ {
		if s[i] != s[0] {
			continue
		}
		i++
		if i == len(s) || s[i] != s[0] {
			return i
		}
	}
	return len(s)
}

// prefixSize measures the S!, 'My sheet'!, [1]S! or First:Last! that s starts with.
func prefixSize(s string) int {
	size := wordSize(s)
	if s[0] == '\'' {
		size = quotedSize(s)
	} else if size > 0 && strings.HasPrefix(s[size:], ":") {
		if _, isCell := parseArea(s[:size]); !isCell {
			size += 1 + wordSize(s[size+1:])
		}
	}
	if size > 0 && strings.HasPrefix(s[size:], "!") {
		return size + 1
	}
	return 0
}

// wordSize measures a name, number or cell, with all that it has in square brackets.
func wordSize(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		isLetter := 'a' <= c|0x20 && c|0x20 <= 'z' || c >= utf8.RuneSelf
		switch {
		case c == '[':
			depth++
		case depth > 0 && c == ']':
			depth--
		case depth > 0 && c == '\'': // escapes the next character
			i++
		case depth == 0 && !isLetter && strings.IndexByte(`0123456789_.$\?`, c) < 0:
			return i
		}
	}
	return len(s)
}

func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' && s[0] != '\'' {
		return s
	}
	return strings.ReplaceAll(s[1:len(s)-1], s[:1]+s[:1], s[:1])
}

// function returns a function's name without the _xlfn. of newer ones, and "" for other tokens.
func (t token) function() string {
	if t.kind != functionToken {
		return ""
	}
	return strings.TrimPrefix(strings.ToUpper(t.text), "_XLFN.")
}

// pointAt changes a reference, and leaves its spelling alone if it is the same.
func (t *token) pointAt(a area) {
	if a != t.area {
		t.area, t.text = a, a.String()
	}
}

// fill changes tokens as filling their formula right and down would.
func fill(tokens []token, right, down int) {
	for i, t := range tokens {
		if t.kind == referenceToken {
			tokens[i].pointAt(t.area.filled(right, down))
		}
	}
}

func join(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.prefix)
		text.WriteString(t.text)
	}
	return text.String()
}
