// Package bank tells the lines of a bank of questions apart by their labels: "12."
// starts a question, "B." an option and "Answer:" the answer.
package bank

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Kind is the part that a line may play in a bank of questions.
type Kind uint8

// The kinds of line.
const (
	PlainLine Kind = iota
	BlankLine
	RuledLine       // ----------
	HeadingLine     // 第一章, 二、多选题, Part 2
	QuestionLine    // 12. or 第12题 or Q:
	OptionLine      // B. or (B)
	AnswerLine      // 答案： or Answer:
	ExplanationLine // 解析： or Explanation:
)

// A Line is a line that has been told apart from its label.
type Line struct {
	Kind   Kind
	Number int    // of a question, or of an option from 1; 0 for none
	Text   []byte // after the label
	// AfterNumber is set for a plain line that starts with a value, as 5.2008 may be.
	// If it is the turn of question 5, this is its stem.
	AfterNumber []byte
}

// linePatterns are tried in order. Each matches a label, and its first group is the number.
var linePatterns = sync.OnceValue(func() (patterns []linePattern) {
	for _, p := range []struct {
		kind    Kind
		pattern string
	}{
		{RuledLine, `()([-=_*~—─━＝] ?){3,}$`},
		{OptionLine, `[(（\[]?([A-Ja-jＡ-Ｊ]) ?[.．、:：)）\]]`},
		{OptionLine, `()(?i:true|false)\. `},
		{PlainLine, `()(?i:q|no\.) ?\d+ [a-z]`}, // Q1 revenue
		{QuestionLine, `(?i:q|question|no\.|题目|问题) ?(\d{1,6}) ?[.．、:：)]?`},
		{QuestionLine, `第 ?(\d{1,6}) ?[题題][.．、:：]?`},
		{QuestionLine, `(\d{1,6}) ?[.．、)）\t]`},
		{QuestionLine, `()(?:(?i:q|question|问|问题|题目|题干) ?[:：]|【(?:题目|题干|问题)】)`},
		{ExplanationLine, `()[【\[]?(?i:(?:答案|试题|题目)?(?:解析|解释|详解)|explanation|rationale)(?:[】\]][:：]?| ?[:：])`},
		{AnswerLine, `()[【\[]?(?i:(?:参考|正确|标准|參考|正確)?答案|答|(?:correct )?answers?|ans)(?:[】\]][:：]?| ?[:：]|是[:：]?)`},
		{AnswerLine, `()(?:参考|正确|标准)?答案 *\b`},
		{HeadingLine, `()(?:#+ |第 ?[\d一二三四五六七八九十百]+ ?(?:[章讲节课套篇]|部分|单元)|[一二三四五六七八九十]+[、.．]|` +
			`(?i:chapter|part|section|unit) [\dIVX]+\b|` +
			`(?:单选|多选|单项选择|多项选择|选择|判断|填空|简答)题[:：]?$|(?:参考)?答案$|(?i:answer key)$)`},
	} {
		patterns = append(patterns, linePattern{p.kind, regexp.MustCompile("^" + p.pattern)})
	}
	return patterns
})

type linePattern struct {
	kind Kind
	*regexp.Regexp
}

// mayBeValue matches a question number that could as well start a decimal, a list of numbers or a row of a table.
var mayBeValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d+(?:\.[\d.]|、\d+、| ?\t(?:[-\d.,%]+$|.*\t))`)
})

// labelStarts has the characters that a label can start with, beyond ASCII.
const labelStarts = "（【ＡＢＣＤＥＦＧＨＩＪ—─━＝题问第答试解详参正标參一二三四五六七八九十单多选判填简"

// Classify tells the kind of a line by its label.
func Classify(line []byte) Line {
	const longestLabel = 48 // bytes; only a ruled line may be longer
	line = bytes.TrimFunc(line, unicode.IsSpace)
	if len(line) == 0 {
		return Line{Kind: BlankLine}
	}
	if !mayHaveLabel(line) {
		return Line{Text: line}
	}
	for _, p := range linePatterns() {
		start := line
		if p.kind != RuledLine {
			start = line[:min(len(line), longestLabel)]
		}
		at := p.FindSubmatchIndex(start)
		if at == nil {
			continue
		}
		if p.kind == PlainLine {
			break
		}
		l := Line{Kind: p.kind, Number: labelNumber(line[at[2]:at[3]]), Text: line[at[1]:]}
		if p.kind == QuestionLine && mayBeValue().Match(start) {
			return Line{Number: l.Number, Text: line, AfterNumber: l.Text}
		}
		if p.kind == OptionLine && l.Number == 0 { // true and false are what it says
			l.Text = line
		}
		l.Text = bytes.TrimLeftFunc(l.Text, unicode.IsSpace)
		return l
	}
	return Line{Text: line}
}

// mayHaveLabel spares most plain lines the patterns.
func mayHaveLabel(line []byte) bool {
	first, _ := utf8.DecodeRune(line)
	switch {
	case first >= utf8.RuneSelf:
		return strings.ContainsRune(labelStarts, first)
	case !unicode.IsLetter(first):
		return true
	}
	const reach = len("Correct answers:")
	return bytes.ContainsAny(line[:min(len(line), reach)], ".:)]0123456789IVX．、：）")
}

func labelNumber(label []byte) int {
	letter, _ := utf8.DecodeRune(label)
	letter = unicode.ToUpper(letter)
	switch {
	case 'A' <= letter && letter <= 'J':
		return int(letter-'A') + 1
	case 'Ａ' <= letter && letter <= 'Ｊ':
		return int(letter-'Ａ') + 1
	}
	number, _ := strconv.Atoi(string(label))
	return number
}

var laterOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\s\p{Zs}][(（]?([A-JＡ-Ｊ])[.．、)）]`)
})

// SplitOptions cuts the text of the option with this number where later options follow on its line.
// An option whose label is left out is nil, as B is in the upper line of two columns.
func SplitOptions(text []byte, number int) (options [][]byte) {
	from := 0
	number = max(number, 1)
	for _, at := range laterOption().FindAllSubmatchIndex(text, -1) {
		next := labelNumber(text[at[2]:at[3]])
		if next == number+1 || next > number && opensColumn(text[:at[2]], text[at[3]:]) {
			options = append(options, bytes.TrimSpace(text[from:at[0]]))
			options = append(options, make([][]byte, next-number-1)...)
			from, number = at[1], next
		}
	}
	return append(options, bytes.TrimSpace(text[from:]))
}

// opensColumn tells a label out of turn from an initial, or from a letter as in 维生素 C、D, by what surrounds it.
func opensColumn(before, after []byte) bool {
	before = bytes.TrimRight(before, "(（")
	words := bytes.TrimRightFunc(before, unicode.IsSpace)
	last, _ := utf8.DecodeLastRune(words)
	isWide := string(before[len(words):]) != " "
	return len(words) > 0 && (isWide || unicode.Is(unicode.Han, last) && !bytes.HasPrefix(after, []byte("、")))
}

// keyEntry matches what follows a number in an answer key, and keyRange a line such as "1-5 ABCDA".
var (
	keyEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[【\[]?(?:参考|正确)?答案[】\]]?[:：]? *)?(?:[A-J]{1,6}|[对错√×]|正确|错误)` +
			`(?:$|\s+\d+[.．、]|[\s。.]*【?解析)`)
	})
	keyRange = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d+ ?[-~—～]+ ?\d+[\s.:：、]*[A-J√×][A-J√×\s]+(?:$|\d)`)
	})
)

// IsKeyRange reports whether a plain line gives the answers of several questions.
func IsKeyRange(text []byte) bool {
	return len(text) > 0 && '0' <= text[0] && text[0] <= '9' && keyRange().Match(text)
}

// IsKeyEntry reports whether what follows a number is an answer, as in a key.
func IsKeyEntry(text []byte) bool { return keyEntry().Match(text) }

// IsSeparator reports whether the line is blank or ruled.
func (l Line) IsSeparator() bool { return l.Kind == BlankLine || l.Kind == RuledLine }

// FollowsAStem reports whether the line is an answer or a first option.
func (l Line) FollowsAStem() bool {
	return l.Kind == AnswerLine || l.Kind == OptionLine && l.Number <= 1
}
