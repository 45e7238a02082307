// Package blocks is the format of a text file whose records span lines, such as a bank
// of questions. A Survey tells such a file from a plain list.
package blocks

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/bank"
	"github.com/neardup/neardup/internal/text/content"
)

// Format is a text file whose records span lines.
var Format = &format.Format{
	Kind:  source.Kind{Name: "blocks", IsText: true, HasLines: true},
	Joins: true,
	Read:  read,
	Write: write,
}

// The content of a question in a bank.
const (
	answerColumn      = "answer"
	explanationColumn = "explanation"
	passageColumn     = "passage"
)

// ReadBank reads a file that a survey has found to be a bank of questions.
func ReadBank(ctx context.Context, f *batch.File, opts reading.Options) error {
	return readBlocks(ctx, f, opts, asBank)
}

func read(ctx context.Context, f *batch.File, opts reading.Options) error {
	return readBlocks(ctx, f, opts, NewSurvey(f).layout())
}

// readBlocks makes a record of each block. In a bank, its text is the stem without
// its number and the options without their labels, as a table would have them.
func readBlocks(ctx context.Context, f *batch.File, opts reading.Options, layout blockLayout) error {
	if err := f.NeedsWhole(); err != nil {
		return err
	}
	f.Shape, f.Compared = "blocks", -1
	f.InBlocks, f.IDIsLine, f.HasOptions = true, true, layout == asBank
	for _, want := range opts.Agree.Columns {
		isIt := func(name string) bool { return content.AreAlike(name, want) }
		if !opts.IsPool && !slices.ContainsFunc([]string{answerColumn, explanationColumn, passageColumn}, isIt) {
			return option.Errorf("%s %s is no part of a question in %s; those are answer, explanation and passage",
				option.Agree, show.Quote(want), f.Name())
		}
	}
	starts, hasKey, err := cutBlocks(ctx, f, layout)
	if err != nil {
		return err
	}
	if hasKey && opts.WholeRows {
		return fmt.Errorf("%s has its answers in a key, which a table would lose; write it as text, "+
			"or put each answer below its question", f.Name())
	}
	var cuts []int
	startAt := map[int]splitter{}
	for _, s := range starts {
		cuts = append(cuts, s.at)
		startAt[s.at] = s
	}
	cuts = append(cuts, f.Length)
	pickers := pick.Group{Choice: column.Sole(opts)}
	err = batch.Read(ctx, f, opts, cuts, batch.Verbatim, func(w *batch.Worker) error {
		r := reader{Picker: pickers.New(), splitter: startAt[w.Offset], hasKey: hasKey, reduce: opts.Reduce}
		return r.readBatch(w)
	})
	column.NoteContent(f, nil, pickers.Seen(), opts)
	return err
}

// cutBlocks returns the splitter as it stands at the start of each batch, and
// whether the file has an answer key.
func cutBlocks(ctx context.Context, f *batch.File, layout blockLayout) (starts []splitter, hasKey bool, err error) {
	defer f.Release(f.Data)
	s := splitter{data: f.Data, layout: layout, trail: f.TrailFrom(0)}
	starts = []splitter{s}
	var b block
	for s.next(&b) {
		if err := f.CheckRecord(b.From, b.To); err != nil {
			return nil, false, err
		}
		if s.at >= starts[len(starts)-1].at+batch.TargetBytes && s.at < f.Length {
			starts = append(starts, s)
			if ctx.Err() != nil {
				return nil, false, ctx.Err()
			}
		}
	}
	return starts, s.passedKey, nil
}

// trimSeparators takes the blank and ruled lines off the end of a block.
func trimSeparators(lines []byte) []byte {
	for {
		start := bytes.LastIndexAny(lines, "\r\n") + 1
		if start == 0 || !bank.Classify(lines[start:]).IsSeparator() {
			return lines
		}
		lines = lines[:start-1]
	}
}

// write puts added columns on lines of their own, at the end of their record.
func write(ctx context.Context, out format.Output) error {
	return out.WriteLines(ctx, nil, out.IfAnnotating(func(b *batch.Batch) format.Editor {
		lineBreak := cmp.Or(b.File.LineBreak, "\n")
		return func(dst, record []byte, values []string) []byte {
			lines := trimSeparators(record)
			dst = append(dst, lines...)
			for k, name := range out.Names {
				dst = append(dst, lineBreak+name+": "+values[k]...)
			}
			return append(dst, record[len(lines):]...)
		}
	}))
}
