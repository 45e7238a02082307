package blocks

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/bank"
)

// A blockLayout says where a block starts, besides below a blank or ruled line.
type blockLayout uint8

const (
	atBlankLines blockLayout = iota // nowhere else
	atNumbers                       // at a question number
	atQuestions                     // also at any line that asks
	asBank                          // by the parts of a question, which blank lines may stand between
)

// A splitter finds one block after another. A copy that is taken where a block
// starts can go on from there.
type splitter struct {
	data       []byte
	layout     blockLayout
	at         int  // the start of the next line
	line       int  // how many it has passed
	lastNumber int  // of the latest question
	passedKey  bool // a line of an answer key

	passage batch.Extent // that the questions from here on are about; empty for none
	// passageGoesOn is set if the last block was no record, so that a paragraph adds to the passage.
	passageGoesOn bool
	// passageIsLeadIn is set for a few words that may be a heading. They go with one question only.
	passageIsLeadIn bool
	trail           *source.Trail
}

// A block is some lines that belong together.
type block struct {
	batch.Extent     // with the blank and ruled lines after it
	line         int // its first
	lines        []bank.Line
	// A bank's headings, passages and answer key are no records, and always stay.
	isRecord bool
	passage  batch.Extent // of a record
}

// peek returns the line at an offset, where it ends, and where the next starts.
func (s *splitter) peek(at int) (line bank.Line, end, next int) {
	end = s.trail.LineEnd(s.data, at)
	return bank.Classify(s.data[at:end]), end, source.SkipBreak(s.data, end)
}

// next fills b with the next block, and reports whether there was one.
func (s *splitter) next(b *block) bool {
	*b = block{lines: b.lines[:0]}
	var state blockState
	for s.at < len(s.data) {
		line, end, next := s.peek(s.at)
		if line.AfterNumber != nil && s.isNextQuestion(&state, line, next) {
			line = bank.Line{Kind: bank.QuestionLine, Number: line.Number, Text: line.AfterNumber}
		}
		switch {
		case line.IsSeparator():
			state.parted = len(b.lines) > 0
			state.ruled = state.parted && (state.ruled || line.Kind == bank.RuledLine)
		case len(b.lines) == 0:
			b.From, b.line = s.at, s.line
		case s.startsAnother(&state, line, next):
			s.classifyBlock(b, &state)
			return true
		}
		if !line.IsSeparator() {
			line = state.add(line, bytes.TrimSpace(s.data[s.at:end]), len(b.lines) == 0)
			b.lines = append(b.lines, line)
		}
		if s.layout == asBank && line.Kind == bank.PlainLine && bank.IsKeyRange(line.Text) {
			s.passedKey = true
		}
		b.To, s.at = end, next
		s.line++
	}
	s.classifyBlock(b, &state)
	return len(b.lines) > 0
}

// isNextQuestion tells "5.2008年…" from a decimal number: it is question 5's turn, and it is one.
func (s *splitter) isNextQuestion(b *blockState, line bank.Line, next int) bool {
	isItsTurn := s.lastNumber > 0 && line.Number == s.lastNumber+1 && b.first.Kind != bank.QuestionLine ||
		b.first.Number > 0 && line.Number == b.first.Number+1 && b.isQuestion()
	return s.layout == asBank && isItsTurn && s.leadsToOptions(next)
}

// blockState is what is known of the lines of a block so far.
type blockState struct {
	first                          bank.Line
	innerNumber                    int // of the latest numbered line within it
	hasOption, hasAnswer, explains bool
	parted, ruled                  bool // a blank or ruled line has come since the last
}

func (b *blockState) isQuestion() bool { return b.hasOption || b.hasAnswer || b.explains }

// add notes a line, and returns it as the block has it: a number or heading within is plain text.
func (b *blockState) add(line bank.Line, whole []byte, isFirst bool) bank.Line {
	b.parted, b.ruled = false, false
	switch {
	case isFirst && line.Kind == bank.QuestionLine:
		b.first = line
	case isFirst:
		b.first = line
		return bank.Line{Text: whole}
	case line.Kind == bank.OptionLine && !b.hasAnswer && !b.explains:
		b.hasOption = true
	case line.Kind == bank.AnswerLine, line.Kind == bank.ExplanationLine:
		b.hasAnswer = b.hasAnswer || line.Kind == bank.AnswerLine
		b.explains = b.explains || line.Kind == bank.ExplanationLine
		b.innerNumber = 0
		if point := bank.Classify(line.Text); point.Kind == bank.QuestionLine { // a list may start on this line
			b.innerNumber = point.Number
		}
	default:
		if line.Kind == bank.QuestionLine {
			b.innerNumber = line.Number
		}
		return bank.Line{Text: whole}
	}
	return line
}

// startsAnother reports whether a line, which the offset next follows, starts a new block.
func (s *splitter) startsAnother(b *blockState, line bank.Line, next int) bool {
	if s.layout != asBank {
		return b.parted || s.layout >= atNumbers && line.Kind == bank.QuestionLine ||
			s.layout == atQuestions && asks(line.Text)
	}
	numbered := b.first.Kind == bank.QuestionLine
	switch line.Kind {
	case bank.OptionLine, bank.AnswerLine, bank.ExplanationLine:
		return false
	case bank.QuestionLine:
		continuesList := b.innerNumber > 0 && line.Number == b.innerNumber+1
		switch {
		case line.Number == 0 || b.ruled:
			return true
		case !numbered: // its stem may go on in numbered statements
			inStem := !b.isQuestion() && !b.parted && b.first.Kind != bank.HeadingLine
			return !inStem || !continuesList && (line.Number != 1 || !s.isListInStem(next))
		case !b.isQuestion(): // a list within the stem starts at 1
			return !continuesList && (line.Number != 1 || b.parted)
		}
		mayBePoint := b.explains || b.hasAnswer && !b.parted // of the answer or the explanation
		return !mayBePoint || !continuesList && line.Number != 1 || s.leadsToOptions(next)
	case bank.HeadingLine:
		if b.parted || b.hasAnswer && !b.explains || b.isQuestion() && s.precedesQuestion(next) {
			return true
		}
	}
	switch {
	case b.ruled, b.first.Kind == bank.HeadingLine, b.parted && opensPassage().Match(line.Text):
		return true
	case !numbered && b.isQuestion() && !b.parted: // a stem without a number, right below the last question
		return s.opensQuestion(next) && (b.hasAnswer || s.isFirstOption(next))
	case numbered:
		return b.parted && b.isQuestion() && (!b.explains || s.opensQuestion(next))
	}
	return b.parted && (!b.explains || s.opensQuestion(next))
}

// ahead returns the first line from an offset on that is neither blank nor of a kind to skip.
func (s *splitter) ahead(at int, skip ...bank.Kind) bank.Line {
	const mostLines = 12
	for range mostLines {
		if at >= len(s.data) {
			break
		}
		line, _, next := s.peek(at)
		if line.Kind != bank.BlankLine && !slices.Contains(skip, line.Kind) {
			return line
		}
		at = next
	}
	return bank.Line{}
}

// opensQuestion reports whether the line before an offset is a stem, since an option or answer comes next.
func (s *splitter) opensQuestion(at int) bool { return s.ahead(at).FollowsAStem() }

// leadsToOptions is opensQuestion for a stem that may have further lines.
func (s *splitter) leadsToOptions(at int) bool { return s.ahead(at, bank.PlainLine).FollowsAStem() }

// isListInStem reports whether the point 1 before an offset has a point 2, and options below the list.
func (s *splitter) isListInStem(at int) bool {
	second := s.ahead(at, bank.PlainLine)
	return second.Kind == bank.QuestionLine && second.Number == 2 &&
		s.ahead(at, bank.PlainLine, bank.QuestionLine).FollowsAStem()
}

func (s *splitter) isFirstOption(at int) bool { return s.ahead(at).Number == 1 }

func (s *splitter) precedesQuestion(at int) bool {
	return s.ahead(at).Kind == bank.QuestionLine
}

var opensPassage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[【(（]?(?i:阅读|材料|案例|根据(以下|下列|下面)|passage|read the)`)
})

// classifyBlock tells a bank's records from its headings, passages and answer key.
func (s *splitter) classifyBlock(b *block, state *blockState) {
	numbered := state.first.Kind == bank.QuestionLine
	isKey := s.layout == asBank && numbered && !state.hasOption && !state.hasAnswer && bank.IsKeyEntry(state.first.Text)
	b.isRecord = s.layout != asBank || !isKey && (numbered || state.isQuestion())
	b.passage = s.passage
	switch {
	case isKey:
		s.passedKey = true
	case b.isRecord:
		s.lastNumber = state.first.Number
		if s.passageIsLeadIn {
			s.passage = batch.Extent{}
		}
	case len(b.lines) == 0:
	case state.first.Kind == bank.HeadingLine && !introducesText(state.first):
		s.passage = batch.Extent{}
	case s.passage.To > s.passage.From && s.passageGoesOn && !s.passageIsLeadIn:
		s.passage.To = b.To
	default:
		s.passage, s.passageIsLeadIn = b.Extent, !isPassage(b.lines)
	}
	s.passageGoesOn = !b.isRecord
}

const longestHeading = 40 // characters

// introducesText is for a heading that has the passage on its own line.
func introducesText(heading bank.Line) bool {
	_, passage, _ := bytes.Cut(heading.Text, []byte("："))
	return opensPassage().Match(heading.Text) && len(passage) > 0 || utf8.RuneCount(passage) > longestHeading
}

// isPassage tells a text or picture that questions are about from a heading that no pattern knows.
func isPassage(lines []bank.Line) bool {
	text := lines[0].Text
	last, _ := utf8.DecodeLastRune(text)
	return len(lines) > 1 || utf8.RuneCount(text) > longestHeading || strings.ContainsRune("。.！!？?”", last) ||
		bytes.ContainsAny(text, "，,") || column.NamesMedia(bytes.TrimRight(text, `)>"/ `)) || opensPassage().Match(text)
}
