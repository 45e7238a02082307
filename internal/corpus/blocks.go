package corpus

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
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

func readUnknown(ctx context.Context, f *file, opts Options) error {
	return readBlocks(ctx, f, opts, newSurvey(f).isBank())
}

// readBlocks makes a record of each block. In a bank, its text is the stem without
// its number and the options without their labels, as a table would have them.
func readBlocks(ctx context.Context, f *file, opts Options, isBank bool) error {
	f.Shape, f.Compared = "blocks", -1
	f.InBlocks, f.IDIsLine = true, true
	starts, err := cutBlocks(ctx, f, isBank)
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
		r := blockReader{picker: newPicker(chosen), blockSplitter: startAt[w.offset]}
		mu.Lock()
		pickers = append(pickers, r.picker)
		mu.Unlock()
		return r.readBatch(w)
	})
	noteContent(f, nil, seenBy(pickers...), opts)
	return err
}

// cutBlocks returns the splitter as it stands at the start of each batch.
func cutBlocks(ctx context.Context, f *file, isBank bool) ([]blockSplitter, error) {
	defer f.release(f.data)
	s := blockSplitter{data: f.data, isBank: isBank, trail: f.trailFrom(0)}
	starts := []blockSplitter{s}
	var b block
	for s.next(&b) {
		if err := f.checkRecord(b.From, b.To); err != nil {
			return nil, err
		}
		if s.at >= starts[len(starts)-1].at+batchBytes && s.at < f.length {
			starts = append(starts, s)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return starts, nil
}

// A blockReader makes the records of one batch.
type blockReader struct {
	*picker
	blockSplitter
}

func (r *blockReader) readBatch(w *recordWorker) error {
	r.trail, r.line = nil, 0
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
	if !r.isBank {
		lines := trimSeparators(r.data[b.From:b.To])
		if first := b.lines[0]; first.kind == questionLine && len(first.text) > 0 {
			lines = lines[bytes.Index(lines, first.text):]
		}
		return fields{text: lines}
	}
	r.addSection(answerColumn, nil)
	r.addSection(passageColumn, trimSeparators(r.data[r.passage.From:r.passage.To]))
	cells, section := [][]byte{nil}, ""
	for k, line := range b.lines {
		last := &cells[len(cells)-1]
		switch {
		case line.kind == answerLine || k > 0 && isAnswerByLetter(b.lines[0], line, b.lines[k+1:]) && len(cells) == 1:
			section = answerColumn
			r.addSection(section, line.text)
		case line.kind == explanationLine:
			section = explanationColumn
			r.addSection(section, line.text)
		case section != "" && isBookkeepingLine(line.text):
		case section != "":
			r.addSection(section, line.text)
		case line.kind == optionLine:
			cells = appendOptions(cells, line)
		case len(*last) == 0:
			*last = line.text
		default:
			*last = slices.Concat(*last, []byte("\n"), line.text)
		}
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
	if 0 < line.number && line.number < len(cells) { // out of order, so its label says something
		options[0] = slices.Concat([]byte{byte('A' + line.number - 1), '='}, options[0])
	}
	return append(cells, options...)
}

// isBookkeepingLine is for a line such as 难度：易 below an answer.
func isBookkeepingLine(line []byte) bool {
	const longestName = 20
	end := bytes.IndexAny(line[:min(len(line), longestName)], ":：】")
	return end > 0 && roleOfName(strings.TrimPrefix(string(line[:end]), "【")) != allContent && !namesMedia(line)
}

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
