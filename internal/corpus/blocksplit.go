package corpus

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// A blockSplitter finds one block after another. Where a block starts, its offset
// and the passage are all that it has to know.
type blockSplitter struct {
	data    []byte
	isBank  bool
	at      int    // the start of the next line
	line    int    // how many it has passed
	passage extent // that the questions from here on are about; empty for none
	// passageGoesOn is set if the last block was no record, so that a paragraph adds to the passage.
	passageGoesOn bool
	trail         *trail
}

// A block is some lines that belong together.
type block struct {
	extent     // with the blank and ruled lines after it
	line   int // its first
	lines  []blockLine
	// A bank's headings and passages are no records, and always stay.
	isRecord bool
}

// peek returns the line at an offset, where it ends, and where the next starts.
func (s *blockSplitter) peek(at int) (line blockLine, end, next int) {
	end = s.trail.lineEnd(s.data, at)
	return classify(s.data[at:end]), end, skipBreak(s.data, end)
}

// next fills b with the next block, and reports whether there was one.
func (s *blockSplitter) next(b *block) bool {
	*b = block{lines: b.lines[:0]}
	var state blockState
	for s.at < len(s.data) {
		line, end, next := s.peek(s.at)
		switch isSeparator := line.kind == blankLine || line.kind == ruledLine; {
		case isSeparator:
			state.parted = len(b.lines) > 0
			state.ruled = state.parted && (state.ruled || line.kind == ruledLine)
		case len(b.lines) == 0:
			b.From, b.line = s.at, s.line
		case s.startsAnother(&state, line, next):
			s.classifyBlock(b, &state)
			return true
		}
		if line.kind != blankLine && line.kind != ruledLine {
			line = state.add(line, bytes.TrimSpace(s.data[s.at:end]), len(b.lines) == 0)
			b.lines = append(b.lines, line)
		}
		b.To, s.at = end, next
		s.line++
	}
	s.classifyBlock(b, &state)
	return len(b.lines) > 0
}

// blockState is what is known of the lines of a block so far.
type blockState struct {
	first                          blockLine
	innerNumber                    int // of the latest numbered line within it
	hasOption, hasAnswer, explains bool
	parted, ruled                  bool // a blank or ruled line has come since the last
}

func (b *blockState) isQuestion() bool { return b.hasOption || b.hasAnswer || b.explains }

// add notes a line, and returns it as the block has it: a number or heading within is plain text.
func (b *blockState) add(line blockLine, whole []byte, isFirst bool) blockLine {
	b.parted, b.ruled = false, false
	switch {
	case isFirst && line.kind == questionLine:
		b.first = line
	case isFirst:
		b.first = line
		return blockLine{text: whole}
	case line.kind == optionLine && !b.hasAnswer && !b.explains:
		b.hasOption = true
	case line.kind == answerLine:
		b.hasAnswer = true
	case line.kind == explanationLine:
		b.explains = true
	default:
		if line.kind == questionLine {
			b.innerNumber = line.number
		}
		return blockLine{text: whole}
	}
	return line
}

// startsAnother reports whether a line, which the offset next follows, starts a new block.
func (s *blockSplitter) startsAnother(b *blockState, line blockLine, next int) bool {
	if !s.isBank {
		return b.parted || line.kind == questionLine
	}
	numbered := b.first.kind == questionLine
	switch line.kind {
	case optionLine, answerLine, explanationLine:
		return false
	case questionLine:
		continuesList := b.innerNumber > 0 && line.number == b.innerNumber+1
		switch {
		case !numbered || line.number == 0 || b.ruled:
			return true
		case !b.isQuestion(): // a list within the stem starts at 1
			return !continuesList && (line.number != 1 || b.parted)
		}
		return !b.explains || s.opensQuestion(next) || !continuesList && line.number != 1
	case headingLine:
		if b.parted || b.hasAnswer && !b.explains || b.isQuestion() && s.precedesQuestion(next) {
			return true
		}
	}
	switch {
	case b.ruled, b.first.kind == headingLine, b.parted && opensPassage().Match(line.text):
		return true
	case !numbered && b.isQuestion() && !b.parted: // a stem without a number, right below the last question
		return s.opensQuestion(next) && (b.hasAnswer || s.isFirstOption(next))
	case numbered:
		return b.parted && b.isQuestion() && (!b.explains || s.opensQuestion(next))
	}
	return b.parted && (!b.explains || s.opensQuestion(next))
}

// ahead returns the first line from an offset on that is not blank.
func (s *blockSplitter) ahead(at int) blockLine {
	const mostLines = 12
	for range mostLines {
		if at >= len(s.data) {
			break
		}
		line, _, next := s.peek(at)
		if line.kind != blankLine {
			return line
		}
		at = next
	}
	return blockLine{}
}

// opensQuestion reports whether the line before an offset is a stem, since an option or answer comes next.
func (s *blockSplitter) opensQuestion(at int) bool {
	line := s.ahead(at)
	return line.kind == answerLine || line.kind == optionLine && line.number <= 1
}

func (s *blockSplitter) isFirstOption(at int) bool { return s.ahead(at).number == 1 }

func (s *blockSplitter) precedesQuestion(at int) bool { return s.ahead(at).kind == questionLine }

var opensPassage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[【(（]?(?i:阅读|材料|案例|根据(以下|下列|下面)|passage|read the)`)
})

// classifyBlock tells a bank's records from its headings and passages.
func (s *blockSplitter) classifyBlock(b *block, state *blockState) {
	b.isRecord = !s.isBank || state.first.kind == questionLine || state.isQuestion()
	switch {
	case b.isRecord || len(b.lines) == 0:
	case state.first.kind == headingLine || !isPassage(b.lines):
		s.passage = extent{}
	case s.passage.To > s.passage.From && s.passageGoesOn:
		s.passage.To = b.To
	default:
		s.passage = b.extent
	}
	s.passageGoesOn = !b.isRecord
}

// isPassage tells a text that questions are about from a heading that no pattern knows.
func isPassage(lines []blockLine) bool {
	const longestHeading = 40
	text := lines[len(lines)-1].text
	last, _ := utf8.DecodeLastRune(text)
	return utf8.RuneCount(text) > longestHeading || strings.ContainsRune("。.！!？?”", last) || opensPassage().Match(lines[0].text)
}
