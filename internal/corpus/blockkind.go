package corpus

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// This file tells from the start of a text file whether its lines are records.

// A survey is what the first lines of a file look like.
type survey struct {
	lines   [][]byte // that are not blank
	kinds   []blockLine
	lengths []int // of the blocks between blank lines
}

// newSurvey looks at the start of a file.
func newSurvey(f *file) (s survey) {
	const mostLines = 1000
	data := f.data[:min(len(f.data), batchBytes)]
	defer f.release(data)
	parted := true
	for from := 0; from < len(data) && len(s.lines) < mostLines; {
		to := lineEnd(data, from)
		line := classify(data[from:to])
		switch {
		case line.kind == blankLine || line.kind == ruledLine:
			parted = true
		case parted:
			s.lengths, parted = append(s.lengths, 0), false
			fallthrough
		default:
			s.lines, s.kinds = append(s.lines, data[from:to]), append(s.kinds, line)
			s.lengths[len(s.lengths)-1]++
		}
		from = skipBreak(data, to)
	}
	return s
}

// isBank reports whether options or answers recur below other lines.
func (s survey) isBank() bool {
	var optionRuns, answers, marked int
	for k := 1; k < len(s.kinds); k++ {
		above, line := s.kinds[k-1], s.kinds[k]
		switch {
		case line.kind == answerLine && above.kind != answerLine, isAnswerByLetter(above, line, s.kinds[k+1:]):
			answers++
			marked++
		case line.kind != optionLine:
		case above.kind == optionLine && line.number == above.number+1 && k > 1:
			marked++
			if line.number == 2 {
				optionRuns++
				marked++
			}
		case line.number == 1 && above.kind != optionLine && len(splitOptions(line.text, 1)) > 1:
			optionRuns++
			marked += 2
		}
	}
	const many = 10
	recurs := optionRuns+answers >= 2
	return recurs && 7*marked >= len(s.lines) || optionRuns >= many && 30*marked >= len(s.lines)
}

// isAnswerByLetter is for the A: that follows a Q:, and that no B follows.
func isAnswerByLetter(question, line blockLine, rest []blockLine) bool {
	isAlone := len(rest) == 0 || rest[0].kind != optionLine
	return question.kind == questionLine && line.kind == optionLine && line.number == 1 && isAlone && len(splitOptions(line.text, 1)) == 1
}

// formatKey matches a line of RIS, PO, subtitles or BibTeX, and fieldKey any "name: value".
var (
	formatKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[A-Z][A-Z\d]  -|msgid|msgstr|@\w+\{|%[A-Z\d] )|\d\d:\d\d[.,]\d{3} (-->)`)
	})
	fieldKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\pL[\pL\d_ -]{0,15}(?:：|: | ?= ?)`) })
)

// belongsInBlocks reports whether lines plainly depend on their neighbours. A list
// with a blank line here and there does not.
func (s survey) belongsInBlocks() bool {
	blocks, short, inFormat := len(s.lengths), 0, 0
	keys, distinct := map[string]int{}, map[string]bool{}
	for _, line := range s.lines {
		if mayBeInFormat(line) && formatKey().Match(line) {
			inFormat++
		}
		if blocks > 1 {
			keys[string(bytes.TrimSpace(fieldKey().Find(line)))]++
			distinct[string(line)] = true
		}
	}
	for _, length := range s.lengths {
		if 2 <= length && length <= 6 {
			short++
		}
	}
	onceABlock := 0
	for key, count := range keys {
		if key != "" && 5*count >= 4*blocks && count <= blocks {
			onceABlock++
		}
	}
	areLong := blocks > 0 && slices.Sorted(slices.Values(s.lengths))[blocks/2] > 1
	repeatOften := 10*len(distinct) <= 7*len(s.lines)
	return inFormat >= 2 && 6*inFormat >= len(s.lines) || // a well-known format
		onceABlock >= 2 || // the same fields in each block
		blocks >= 8 && 5*short >= 4*blocks || // pairs, verses or paragraphs
		blocks >= 20 && areLong && repeatOften // a word a line, a sentence a block
}

func mayBeInFormat(line []byte) bool {
	return bytes.ContainsAny(line[:1], "@%m") || bytes.Contains(line, []byte(" -"))
}
