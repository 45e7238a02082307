package corpus

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/content"
)

// blocksFormat is a text file whose records span lines.
var blocksFormat = &format{
	kind:  kind{name: "blocks", isText: true, hasLines: true},
	joins: true,
	read:  readUnknown,
	write: writeBlocks,
}

// The content of a question in a bank.
const (
	answerColumn      = "answer"
	explanationColumn = "explanation"
	passageColumn     = "passage"
)

// readBank reads a file that a survey has found to be a bank of questions.
func readBank(ctx context.Context, f *file, opts Options) error {
	return readBlocks(ctx, f, opts, asBank)
}

func readUnknown(ctx context.Context, f *file, opts Options) error {
	return readBlocks(ctx, f, opts, newSurvey(f).layout())
}

// readBlocks makes a record of each block. In a bank, its text is the stem without
// its number and the options without their labels, as a table would have them.
func readBlocks(ctx context.Context, f *file, opts Options, layout blockLayout) error {
	f.Shape, f.Compared = "blocks", -1
	f.InBlocks, f.IDIsLine = true, true
	for _, want := range opts.Agree.Columns {
		isIt := func(name string) bool { return content.AreAlike(name, want) }
		if !opts.IsPool && !slices.ContainsFunc([]string{answerColumn, explanationColumn, passageColumn}, isIt) {
			return option.Errorf("%s %s is no part of a question in %s; those are answer, explanation and passage",
				option.Agree, quote(want), f.name())
		}
	}
	starts, hasKey, err := cutBlocks(ctx, f, layout)
	if err != nil {
		return err
	}
	var (
		cuts    []int
		startAt = map[int]blockSplitter{}
		pickers []*picker
		mu      sync.Mutex
	)
	for _, s := range starts {
		cuts = append(cuts, s.at)
		startAt[s.at] = s
	}
	cuts = append(cuts, f.length)
	chosen := soleColumn(opts)
	err = readBatches(ctx, f, opts, cuts, verbatim, func(w *recordWorker) error {
		r := blockReader{picker: newPicker(chosen), blockSplitter: startAt[w.offset], hasKey: hasKey}
		mu.Lock()
		pickers = append(pickers, r.picker)
		mu.Unlock()
		return r.readBatch(w)
	})
	noteContent(f, nil, seenBy(pickers...), opts)
	return err
}

// cutBlocks returns the splitter as it stands at the start of each batch, and
// whether the file has an answer key.
func cutBlocks(ctx context.Context, f *file, layout blockLayout) (starts []blockSplitter, hasKey bool, err error) {
	defer f.release(f.data)
	s := blockSplitter{data: f.data, layout: layout, trail: f.trailFrom(0)}
	starts = []blockSplitter{s}
	var b block
	for s.next(&b) {
		if err := f.checkRecord(b.From, b.To); err != nil {
			return nil, false, err
		}
		if s.at >= starts[len(starts)-1].at+batchBytes && s.at < f.length {
			starts = append(starts, s)
			if ctx.Err() != nil {
				return nil, false, ctx.Err()
			}
		}
	}
	return starts, s.keyLines > 0, nil
}

// A blockReader makes the records of one batch.
type blockReader struct {
	*picker
	blockSplitter
	firstLine int // of the batch, from 0
	hasKey    bool

	abridged   []byte // the passage at abridgedAt
	abridgedAt extent
}

// passageOf abridges a long passage, which would otherwise be copied for each of its questions.
func (r *blockReader) passageOf(b *block) []byte {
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

func (r *blockReader) readBatch(w *recordWorker) error {
	r.trail, r.firstLine, r.line = nil, r.line, 0
	var b block
	for r.at < w.offset+len(w.raw) && r.next(&b) {
		if !b.isRecord {
			continue
		}
		w.lineCount = b.line
		var cause error
		if !w.valid && !utf8.Valid(r.data[b.From:b.To]) {
			cause = errNotUTF8
		}
		found := r.fieldsOf(&b)
		if err := w.addExtent(b.From-w.offset, b.To-w.offset, &found, cause); err != nil {
			return err
		}
	}
	w.lineCount = r.line
	return nil
}

func (r *blockReader) fieldsOf(b *block) fields {
	r.start()
	if r.layout != asBank {
		lines := trimSeparators(r.data[b.From:b.To])
		first := b.lines[0]
		mayBeYear := 1000 <= first.number && first.number < 2100
		if first.kind == questionLine && len(first.text) > 0 && !mayBeYear {
			lines = lines[bytes.Index(lines, first.text):]
		}
		return fields{text: lines}
	}
	r.addSection(answerColumn, nil)
	r.addSection(passageColumn, r.passageOf(b))
	cells, section := [][]byte{nil}, ""
	for k, line := range b.lines {
		last := &cells[len(cells)-1]
		line.text = slices.Clip(line.text) // so that adding to it leaves the file alone
		switch {
		case line.kind == answerLine || k > 0 && isAnswerByLetter(b.lines[0], line, b.lines[k+1:]) && len(cells) == 1:
			section = answerColumn
			r.addSection(section, line.text)
		case line.kind == explanationLine:
			section = explanationColumn
			r.addSection(section, line.text)
		case section != "" && len(b.lines[k-1].text) > 0 && bookkeepingLine().Match(line.text):
		case section != "":
			r.addSection(section, line.text)
		case line.kind == optionLine:
			cells = appendOptions(cells, line)
		case len(*last) == 0:
			*last = line.text
		default:
			*last = append(append(*last, '\n'), line.text...)
		}
	}
	if r.hasKey && section == "" { // nothing tells that two answers in the key agree
		r.addSection(answerColumn, fmt.Appendf(nil, "in the key, for the question on line %d", r.firstLine+b.line+1))
	}
	r.setText(cells)
	found := r.finish()
	if blank(cells[0]) { // the stem is a picture that the file has lost
		found.text = nil
	}
	return found
}

func (r *blockReader) addSection(name string, value []byte) {
	if !r.wants(name) || len(value) == 0 && name != answerColumn {
		return
	}
	r.declare(name)
	r.addContent(name, value)
}

// appendOptions leaves an empty cell for a label that is left out, so that each option keeps its letter.
func appendOptions(cells [][]byte, line blockLine) [][]byte {
	for len(cells) < line.number {
		cells = append(cells, nil)
	}
	options := splitOptions(line.text, max(line.number, 1))
	options[len(options)-1] = slices.Clip(options[len(options)-1])
	if 0 < line.number && line.number < len(cells) { // out of order, so its label says something
		options[0] = slices.Concat([]byte{byte('A' + line.number - 1), '='}, options[0])
	}
	return append(cells, options...)
}

// bookkeepingLine matches a line such as 难度：易 below an answer.
var bookkeepingLine = sync.OnceValue(func() *regexp.Regexp {
	const names = `难度|难易度|难易程度|知识点|考点|分值|分数|题型|章节|分类|来源|` +
		`(?i:difficulty|level|points|topic|chapter|section|category|type|source)`
	return regexp.MustCompile(`^【?(?:` + names + `) ?[:：】].{0,24}$`)
})

// trimSeparators takes the blank and ruled lines off the end of a block.
func trimSeparators(lines []byte) []byte {
	for {
		start := bytes.LastIndexAny(lines, "\r\n") + 1
		if kind := classify(lines[start:]).kind; start == 0 || kind != blankLine && kind != ruledLine {
			return lines
		}
		lines = lines[:start-1]
	}
}

func writeBlocks(ctx context.Context, out output) error {
	return out.writeLines(ctx, nil, func(b *batch) editor {
		if out.names == nil {
			return nil
		}
		return blockEditor(b.file, out.names)
	})
}

// blockEditor puts added columns on lines of their own, at the end of their record.
func blockEditor(f *file, names []string) editor {
	lineBreak := cmp.Or(f.LineBreak, "\n")
	return func(dst, record []byte, values []string) []byte {
		lines := trimSeparators(record)
		dst = append(dst, lines...)
		for k, name := range names {
			dst = append(dst, lineBreak+name+": "+values[k]...)
		}
		return append(dst, record[len(lines):]...)
	}
}
