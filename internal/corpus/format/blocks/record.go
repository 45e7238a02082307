package blocks

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/bank"
	"github.com/neardup/neardup/internal/text/content"
)

// A reader makes the records of one batch.
type reader struct {
	*pick.Picker
	splitter
	firstLine int // of the batch, from 0
	hasKey    bool
	reduce    func(dst []byte, text string) []byte // as in reading.Options
	lines     []batch.Cell                         // the sections of the question at hand, for its whole row

	abridged   []byte // the passage at abridgedAt
	abridgedAt batch.Extent
}

// passageOf abridges a long passage, which would otherwise be copied for each of its questions.
func (r *reader) passageOf(b *block) []byte {
	const longestWhole, shown = 2048, 200 // bytes
	passage := trimSeparators(r.data[b.passage.From:b.passage.To])
	if len(passage) <= longestWhole {
		return passage
	}
	if r.abridgedAt != b.passage {
		start := bytes.ToValidUTF8(passage[:shown], nil)
		r.abridged, r.abridgedAt = content.AppendDigest(append(start, "… "...), passage), b.passage
	}
	return r.abridged
}

func (r *reader) readBatch(w *batch.Worker) error {
	r.trail, r.firstLine, r.line = nil, r.line, 0
	var b block
	for r.at < w.Offset+len(w.Raw) && r.next(&b) {
		if !b.isRecord && !r.hasFinding(&b) {
			continue
		}
		w.LineCount = b.line
		var cause error
		if !w.Valid && !utf8.Valid(r.data[b.From:b.To]) {
			cause = source.ErrNotUTF8
		}
		found := r.fieldsOf(&b)
		if err := w.AddExtent(b.From-w.Offset, b.To-w.Offset, &found, cause); err != nil {
			return err
		}
	}
	w.LineCount = r.line
	return nil
}

// hasFinding makes a record of a passage or a heading that has a test item, so that it can be dropped.
func (r *reader) hasFinding(b *block) bool {
	lines := r.data[b.From:b.To]
	return r.reduce != nil && utf8.Valid(lines) && len(r.reduce(nil, source.View(lines))) > 0
}

func (r *reader) fieldsOf(b *block) batch.Fields {
	r.Start()
	if !b.isRecord {
		return batch.Fields{Text: r.data[b.From:b.To], Row: r.plainRow(b)}
	}
	if r.layout != asBank {
		lines := trimSeparators(r.data[b.From:b.To])
		first := b.lines[0]
		mayBeYear := 1000 <= first.Number && first.Number < 2100
		if first.Kind == bank.QuestionLine && len(first.Text) > 0 && !mayBeYear {
			lines = lines[bytes.Index(lines, first.Text):] //nolint:gocritic // the text is a part of the lines
		}
		return batch.Fields{Text: lines, Row: r.plainRow(b)}
	}
	r.addSection(answerColumn, nil)
	r.lines = r.lines[:0]
	r.addSection(passageColumn, r.passageOf(b))
	cells, section, latest := [][]byte{nil}, "", 0
	for k, line := range b.lines {
		last := &cells[latest]
		line.Text = slices.Clip(line.Text) // so that adding to it leaves the file alone
		switch {
		case line.Kind == bank.AnswerLine,
			k > 0 && isAnswerByLetter(b.lines[0], line, b.lines[k+1:]) && len(cells) == 1:
			section = answerColumn
			r.addSection(section, line.Text)
		case line.Kind == bank.ExplanationLine:
			section = explanationColumn
			r.addSection(section, line.Text)
		case section != "" && len(b.lines[k-1].Text) > 0 && bookkeepingLine().Match(line.Text):
			r.copyLine(notesColumn, line.Text)
		case section != "":
			r.addSection(section, line.Text)
		case line.Kind == bank.OptionLine:
			cells, latest = placeOptions(cells, line)
		case len(*last) == 0:
			*last = line.Text
		default:
			*last = append(append(*last, '\n'), line.Text...)
		}
	}
	r.copyQuestion(b, cells)
	if r.hasKey && section == "" { // nothing tells that two answers in the key agree
		r.addSection(answerColumn, fmt.Appendf(nil, "in the key, for the question on line %d", r.firstLine+b.line+1))
	}
	r.SetText(cells)
	found := r.Finish()
	if source.Blank(cells[0]) && !r.EveryField { // the stem is a picture that the file has lost
		found.Text = nil
	}
	return found
}

func (r *reader) addSection(name string, value []byte) {
	if name != passageColumn {
		r.copyLine(name, value)
	}
	if !r.Wants(name) || len(value) == 0 && name != answerColumn {
		return
	}
	r.Declare(name)
	r.AddContent(name, value)
}

// placeOptions puts each option of a line under its letter, and returns the place of the last.
// A label that is left out leaves an empty cell.
func placeOptions(cells [][]byte, line bank.Line) (_ [][]byte, last int) {
	first := cmp.Or(line.Number, len(cells))
	for k, option := range bank.SplitOptions(line.Text, line.Number) {
		last = first + k
		for len(cells) <= last {
			cells = append(cells, nil)
		}
		switch {
		case len(cells[last]) == 0:
			cells[last] = slices.Clip(option)
		case len(option) > 0: // its label is taken, and so says something
			cells = append(cells, slices.Concat([]byte{byte('A' + last - 1), '='}, option))
			last = len(cells) - 1
		}
	}
	return cells, last
}

// bookkeepingLine matches a line such as 难度：易 below an answer.
var bookkeepingLine = sync.OnceValue(func() *regexp.Regexp {
	const names = `难度|难易度|难易程度|知识点|考点|分值|分数|题型|章节|分类|来源|` +
		`(?i:difficulty|level|points|topic|chapter|section|category|type|source)`
	return regexp.MustCompile(`^【?(?:` + names + `) ?[:：】].{0,24}$`)
})
