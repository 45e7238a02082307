package corpus

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A blockLayout says where a block starts, besides below a blank or ruled line.
type blockLayout uint8

const (
	atBlankLines blockLayout = iota // nowhere else
	atNumbers                       // at a question number
	atQuestions                     // also at any line that asks
	asBank                          // by the parts of a question, which blank lines may stand between
)

// A blockSplitter finds one block after another. A copy that is taken where a block
// starts can go on from there.
type blockSplitter struct {
	data       []byte
	layout     blockLayout
	at         int // the start of the next line
	line       int // how many it has passed
	lastNumber int // of the latest question
	keyLines   int // how many lines of an answer key it has passed

	passage extent // that the questions from here on are about; empty for none
	// passageGoesOn is set if the last block was no record, so that a paragraph adds to the passage.
	passageGoesOn bool
	// passageIsLeadIn is set for a few words that may be a heading. They go with one question only.
	passageIsLeadIn bool
	trail           *trail
}

// A block is some lines that belong together.
type block struct {
	extent     // with the blank and ruled lines after it
	line   int // its first
	lines  []blockLine
	// A bank's headings, passages and answer key are no records, and always stay.
	isRecord bool
	passage  extent // of a record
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
		if line.afterNumber != nil && s.isNextQuestion(&state, line, next) {
			line = blockLine{kind: questionLine, number: line.number, text: line.afterNumber}
		}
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
		if s.layout == asBank && line.kind == plainLine && isKeyRange(line.text) {
			s.keyLines++
		}
		b.To, s.at = end, next
		s.line++
	}
	s.classifyBlock(b, &state)
	return len(b.lines) > 0
}

// isNextQuestion tells "5.2008年…" from a decimal number: it is question 5's turn, and it is one.
func (s *blockSplitter) isNextQuestion(b *blockState, line blockLine, next int) bool {
	isItsTurn := s.lastNumber > 0 && line.number == s.lastNumber+1 && b.first.kind != questionLine ||
		b.first.number > 0 && line.number == b.first.number+1 && b.isQuestion()
	return s.layout == asBank && isItsTurn && s.leadsToOptions(next)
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
	case line.kind == answerLine, line.kind == explanationLine:
		b.hasAnswer = b.hasAnswer || line.kind == answerLine
		b.explains = b.explains || line.kind == explanationLine
		b.innerNumber = 0
		if point := classify(line.text); point.kind == questionLine { // a list may start on this line
			b.innerNumber = point.number
		}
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
	if s.layout != asBank {
		return b.parted || s.layout >= atNumbers && line.kind == questionLine || s.layout == atQuestions && asks(line.text)
	}
	numbered := b.first.kind == questionLine
	switch line.kind {
	case optionLine, answerLine, explanationLine:
		return false
	case questionLine:
		continuesList := b.innerNumber > 0 && line.number == b.innerNumber+1
		switch {
		case line.number == 0 || b.ruled:
			return true
		case !numbered: // its stem may go on in numbered statements
			inStem := !b.isQuestion() && !b.parted && b.first.kind != headingLine
			return !inStem || !continuesList && (line.number != 1 || !s.isListInStem(next))
		case !b.isQuestion(): // a list within the stem starts at 1
			return !continuesList && (line.number != 1 || b.parted)
		}
		mayBePoint := b.explains || b.hasAnswer && !b.parted // of the answer or the explanation
		return !mayBePoint || !continuesList && line.number != 1 || s.leadsToOptions(next)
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

// ahead returns the first line from an offset on that is neither blank nor of a kind to skip.
func (s *blockSplitter) ahead(at int, skip ...lineKind) blockLine {
	const mostLines = 12
	for range mostLines {
		if at >= len(s.data) {
			break
		}
		line, _, next := s.peek(at)
		if line.kind != blankLine && !slices.Contains(skip, line.kind) {
			return line
		}
		at = next
	}
	return blockLine{}
}

func (l blockLine) followsAStem() bool {
	return l.kind == answerLine || l.kind == optionLine && l.number <= 1
}

// opensQuestion reports whether the line before an offset is a stem, since an option or answer comes next.
func (s *blockSplitter) opensQuestion(at int) bool { return s.ahead(at).followsAStem() }

// leadsToOptions is opensQuestion for a stem that may have further lines.
func (s *blockSplitter) leadsToOptions(at int) bool { return s.ahead(at, plainLine).followsAStem() }

// isListInStem reports whether the point 1 before an offset has a point 2, and options below the list.
func (s *blockSplitter) isListInStem(at int) bool {
	second := s.ahead(at, plainLine)
	return second.kind == questionLine && second.number == 2 && s.ahead(at, plainLine, questionLine).followsAStem()
}

func (s *blockSplitter) isFirstOption(at int) bool { return s.ahead(at).number == 1 }

func (s *blockSplitter) precedesQuestion(at int) bool {
	return s.ahead(at).kind == questionLine
}

var opensPassage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[【(（]?(?i:阅读|材料|案例|根据(以下|下列|下面)|passage|read the)`)
})

// classifyBlock tells a bank's records from its headings, passages and answer key.
func (s *blockSplitter) classifyBlock(b *block, state *blockState) {
	numbered := state.first.kind == questionLine
	isKey := s.layout == asBank && numbered && !state.hasOption && !state.hasAnswer && isKeyEntry(state.first.text)
	b.isRecord = s.layout != asBank || !isKey && (numbered || state.isQuestion())
	b.passage = s.passage
	switch {
	case isKey:
		s.keyLines++
	case b.isRecord:
		s.lastNumber = state.first.number
		if s.passageIsLeadIn {
			s.passage = extent{}
		}
	case len(b.lines) == 0:
	case state.first.kind == headingLine && !introducesText(state.first):
		s.passage = extent{}
	case s.passage.To > s.passage.From && s.passageGoesOn && !s.passageIsLeadIn:
		s.passage.To = b.To
	default:
		s.passage, s.passageIsLeadIn = b.extent, !isPassage(b.lines)
	}
	s.passageGoesOn = !b.isRecord
}

const longestHeading = 40 // characters

// introducesText is for a heading that has the passage on its own line.
func introducesText(heading blockLine) bool {
	_, passage, _ := bytes.Cut(heading.text, []byte("："))
	return opensPassage().Match(heading.text) && len(passage) > 0 || utf8.RuneCount(passage) > longestHeading
}

// isPassage tells a text or picture that questions are about from a heading that no pattern knows.
func isPassage(lines []blockLine) bool {
	text := lines[0].text
	last, _ := utf8.DecodeLastRune(text)
	return len(lines) > 1 || utf8.RuneCount(text) > longestHeading || strings.ContainsRune("。.！!？?”", last) ||
		bytes.ContainsAny(text, "，,") || namesMedia(bytes.TrimRight(text, `)>"/ `)) || opensPassage().Match(text)
}
