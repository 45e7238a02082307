package corpus

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A lineKind is the part that a line may play in a bank of questions.
type lineKind uint8

// The kinds of line.
const (
	plainLine lineKind = iota
	blankLine
	ruledLine       // ----------
	headingLine     // 第一章, 二、多选题, Part 2
	questionLine    // 12. or 第12题 or Q:
	optionLine      // B. or (B)
	answerLine      // 答案： or Answer:
	explanationLine // 解析： or Explanation:
)

// A blockLine is a line that has been told apart from its label.
type blockLine struct {
	kind   lineKind
	number int    // of a question, or of an option from 1; 0 for none
	text   []byte // after the label
	// afterNumber is set for a plain line that starts with a value, as 5.2008 may be.
	// If it is the turn of question 5, this is its stem.
	afterNumber []byte
}

// linePatterns are tried in order. Each matches a label, and its first group is the number.
var linePatterns = sync.OnceValue(func() (patterns []linePattern) {
	for _, p := range []struct {
		kind    lineKind
		pattern string
	}{
		{ruledLine, `()([-=_*~—─━＝] ?){3,}$`},
		{optionLine, `[(（\[]?([A-Ja-jＡ-Ｊ]) ?[.．、:：)）\]]`},
		{optionLine, `()(?i:true|false)\. `},
		{plainLine, `()(?i:q|no\.) ?\d+ [a-z]`}, // Q1 revenue
		{questionLine, `(?i:q|question|no\.|题目|问题) ?(\d{1,6}) ?[.．、:：)]?`},
		{questionLine, `第 ?(\d{1,6}) ?[题題][.．、:：]?`},
		{questionLine, `(\d{1,6}) ?[.．、)）]`},
		{questionLine, `()(?:(?i:q|question|问|问题|题目|题干) ?[:：]|【(?:题目|题干|问题)】)`},
		{explanationLine, `()[【\[]?(?i:(?:答案|试题|题目)?(?:解析|解释|详解)|explanation|rationale)(?:[】\]][:：]?| ?[:：])`},
		{answerLine, `()[【\[]?(?i:(?:参考|正确|标准|參考|正確)?答案|答|(?:correct )?answers?|ans)(?:[】\]][:：]?| ?[:：]|是[:：]?)`},
		{answerLine, `()(?:参考|正确|标准)?答案 *\b`},
		{headingLine, `()(?:#+ |第 ?[\d一二三四五六七八九十百]+ ?(?:[章讲节课套篇]|部分|单元)|[一二三四五六七八九十]+[、.．]|` +
			`(?i:chapter|part|section|unit) [\dIVX]+\b|(?:单选|多选|单项选择|多项选择|选择|判断|填空|简答)题[:：]?$|(?:参考)?答案$|(?i:answer key)$)`},
	} {
		patterns = append(patterns, linePattern{p.kind, regexp.MustCompile("^" + p.pattern)})
	}
	return patterns
})

type linePattern struct {
	kind lineKind
	*regexp.Regexp
}

// mayBeValue matches a question number that could as well start a decimal or a list of numbers.
var mayBeValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+(?:\.[\d.]|、\d+、)`) })

// labelStarts has the characters that a label can start with, beyond ASCII.
const labelStarts = "（【ＡＢＣＤＥＦＧＨＩＪ—─━＝题问第答试解详参正标參一二三四五六七八九十单多选判填简"

// classify tells the kind of a line by its label.
func classify(line []byte) blockLine {
	const longestLabel = 48 // bytes; only a ruled line may be longer
	line = bytes.TrimFunc(line, unicode.IsSpace)
	if len(line) == 0 {
		return blockLine{kind: blankLine}
	}
	if !mayHaveLabel(line) {
		return blockLine{text: line}
	}
	for _, p := range linePatterns() {
		start := line
		if p.kind != ruledLine {
			start = line[:min(len(line), longestLabel)]
		}
		at := p.FindSubmatchIndex(start)
		if at == nil {
			continue
		}
		if p.kind == plainLine {
			break
		}
		l := blockLine{kind: p.kind, number: labelNumber(line[at[2]:at[3]]), text: line[at[1]:]}
		if p.kind == questionLine && mayBeValue().Match(start) {
			return blockLine{number: l.number, text: line, afterNumber: l.text}
		}
		if p.kind == optionLine && l.number == 0 { // true and false are what it says
			l.text = line
		}
		l.text = bytes.TrimLeftFunc(l.text, unicode.IsSpace)
		return l
	}
	return blockLine{text: line}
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

// splitOptions cuts the text of the option with this number where later options follow on its line.
func splitOptions(text []byte, number int) (options [][]byte) {
	from := 0
	for _, at := range laterOption().FindAllSubmatchIndex(text, -1) {
		if next := labelNumber(text[at[2]:at[3]]); next == number+1 || number == 0 && next == 2 {
			options = append(options, bytes.TrimSpace(text[from:at[0]]))
			from, number = at[1], next
		}
	}
	return append(options, bytes.TrimSpace(text[from:]))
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

// isKeyRange reports whether a plain line gives the answers of several questions.
func isKeyRange(text []byte) bool {
	return len(text) > 0 && '0' <= text[0] && text[0] <= '9' && keyRange().Match(text)
}

// isKeyEntry reports whether what follows a number is an answer, as in a key.
func isKeyEntry(text []byte) bool { return keyEntry().Match(text) }
