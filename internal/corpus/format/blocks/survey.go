package blocks

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/bank"
)

// This file tells from the start of a text file whether its lines are records.

// A Survey is what the first lines of a file look like.
type Survey struct {
	lines   [][]byte // that are not blank
	kinds   []bank.Line
	lengths []int // of the blocks between blank lines
}

// NewSurvey looks at the start of a file.
func NewSurvey(f *batch.File) (s Survey) {
	const mostLines = 1000
	data := f.Data[:min(len(f.Data), batch.TargetBytes)]
	defer f.Release(data)
	parted := true
	for from := 0; from < len(data) && len(s.lines) < mostLines; {
		to := source.LineEnd(data, from)
		line := bank.Classify(data[from:to])
		switch {
		case line.IsSeparator():
			parted = true
		case parted:
			s.lengths = append(s.lengths, 0)
			parted = false
			fallthrough
		default:
			s.lines = append(s.lines, data[from:to])
			s.kinds = append(s.kinds, line)
			s.lengths[len(s.lengths)-1]++
		}
		from = source.SkipBreak(data, to)
	}
	return s
}

// IsBank reports whether options or answers recur below other lines.
func (s Survey) IsBank() bool {
	var optionRuns, answers, marked int
	for k := 1; k < len(s.kinds); k++ {
		above, line := s.kinds[k-1], s.kinds[k]
		switch {
		case line.Kind == bank.AnswerLine && above.Kind != bank.AnswerLine,
			isAnswerByLetter(above, line, s.kinds[k+1:]):
			answers++
			marked++
		case line.Kind != bank.OptionLine:
		case above.Kind == bank.OptionLine && line.Number == above.Number+1 && k > 1:
			marked++
			if line.Number == 2 && s.kinds[k-2].Kind != bank.OptionLine { // a list of initials has no stems
				optionRuns++
				marked++
			}
		case line.Number == 1 && above.Kind != bank.OptionLine && len(bank.SplitOptions(line.Text, 1)) > 1:
			optionRuns++
			marked += 2
		}
	}
	const many = 10
	recurs := optionRuns+answers >= 2
	return recurs && 7*marked >= len(s.lines) || optionRuns >= many && 30*marked >= len(s.lines)
}

// isAnswerByLetter is for the A: that follows a Q:, and that no B follows.
func isAnswerByLetter(question, line bank.Line, rest []bank.Line) bool {
	isAlone := len(rest) == 0 || rest[0].Kind != bank.OptionLine
	return question.Kind == bank.QuestionLine && line.Kind == bank.OptionLine && line.Number == 1 &&
		isAlone && len(bank.SplitOptions(line.Text, 1)) == 1
}

// formatKey matches a line of RIS, PO, subtitles or BibTeX, and fieldKey any "name: value".
var (
	formatKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[A-Z][A-Z\d]  -|msgid|msgstr|@\w+\{|%[A-Z\d] )|\d\d:\d\d[.,]\d{3} (-->)`)
	})
	fieldKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*\pL[\pL\d_ -]{0,15}(?:：|: | ?= ?)`)
	})
)

// BelongsInBlocks reports whether lines plainly depend on their neighbours. A list
// with a blank line here and there does not.
func (s Survey) BelongsInBlocks() bool {
	blocks, short := len(s.lengths), 0
	keys, distinct := map[string]int{}, map[string]bool{}
	for _, line := range s.lines {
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
	areLong := blocks > 0 && median(s.lengths) > 1
	repeatOften := 10*len(distinct) <= 7*len(s.lines)
	return s.isKnownFormat() || s.hasNumberedBlocks() || s.alternates() ||
		onceABlock >= 2 || // the same fields in each block
		blocks >= 8 && 5*short >= 4*blocks || // pairs, verses or paragraphs
		blocks >= 20 && areLong && repeatOften // a word a line, a sentence a block
}

// isKnownFormat is for the formats whose records only a blank line ends.
func (s Survey) isKnownFormat() bool {
	keys := 0
	for _, line := range s.lines {
		mayBeKey := bytes.ContainsAny(line[:1], "@%m") || bytes.Contains(line, []byte(" -"))
		if mayBeKey && formatKey().Match(line) {
			keys++
		}
	}
	return keys >= 2 && 6*keys >= len(s.lines)
}

// hasNumberedBlocks reports whether most lines stand below a numbered one, in a
// run of numbers: they are its answers or options, though without labels.
func (s Survey) hasNumberedBlocks() bool {
	blocks, covered, last := 0, 0, -1
	for k, line := range s.kinds {
		if line.Kind != bank.QuestionLine || line.Number == 0 {
			continue
		}
		if last >= 0 && line.Number == s.kinds[last].Number+1 && k > last+1 {
			blocks++
			covered += k - last
		}
		last = k
	}
	return blocks >= 2 && 2*covered >= len(s.lines)
}

// alternates reports whether questions take turns with bare answers. In a list of
// which only some lines have a question mark, both kinds are about as long.
func (s Survey) alternates() bool {
	const leastQuestions = 6
	var questions, answers []int // their lengths
	answered := 0
	for k, line := range s.lines {
		if asks(line) {
			questions = append(questions, len(line))
			continue
		}
		answers = append(answers, len(line))
		if k > 0 && asks(s.lines[k-1]) {
			answered++
		}
	}
	if len(questions) < leastQuestions || 10*answered < 9*len(questions) || 3*len(questions) < len(s.lines) {
		return false
	}
	question, answer := median(questions), median(answers)
	return question >= 2*answer || answer >= 2*question
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

// asks reports whether a line ends in a question mark, or has a blank to fill in.
func asks(line []byte) bool {
	line = bytes.TrimSpace(line)
	if bytes.HasSuffix(line, []byte("?")) || bytes.HasSuffix(line, []byte("？")) {
		return true
	}
	return bytes.ContainsAny(line, "(（_") && blankToFill().Match(line)
}

var blankToFill = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[(（][\s\p{Zs}]*[)）]|___`) })

// IsTable reports whether this is CSV with cells that span lines: such a cell
// opens after a comma, and its line is left with an odd number of quotes.
func (s Survey) IsTable() bool {
	opened, closed, inCell := 0, 0, false
	for _, line := range s.lines {
		if bytes.Count(line, []byte(`"`))%2 == 0 {
			continue
		}
		if !inCell && bytes.Contains(line, []byte(`,"`)) {
			opened++
		}
		if inCell && (bytes.HasSuffix(line, []byte(`"`)) || bytes.Contains(line, []byte(`",`))) {
			closed++
		}
		inCell = !inCell
	}
	return min(opened, closed) >= 2 && bytes.Contains(s.lines[0], []byte(","))
}

// layout says where the blocks of a file start.
func (s Survey) layout() blockLayout {
	switch {
	case s.IsBank():
		return asBank
	case s.isKnownFormat():
		return atBlankLines
	case s.alternates():
		return atQuestions
	}
	return atNumbers
}
