package blocks

import (
	"slices"
	"strconv"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/text/bank"
)

// The columns that only the whole row of a question has.
const (
	numberColumn   = "number"
	questionColumn = "question"
	notesColumn    = "tags" // lines such as 难度：易
)

// plainRow is the whole row of a block that is no question of a bank.
func (r *reader) plainRow(b *block) []byte {
	if !r.WholeRows {
		return nil
	}
	return batch.AppendCell(nil, batch.TextCell(trimSeparators(r.data[b.From:b.To])))
}

// copyLine adds a line to a section of the whole row.
func (r *reader) copyLine(name string, line []byte) {
	if !r.WholeRows || len(line) == 0 {
		return
	}
	at := slices.IndexFunc(r.lines, func(c batch.Cell) bool { return c.Name == name })
	if at < 0 {
		r.lines = append(r.lines, batch.Cell{Name: name, Value: line})
		return
	}
	r.lines[at].Value = slices.Concat(r.lines[at].Value, []byte{'\n'}, line)
}

// copyQuestion makes the whole row of a question, given its stem and options.
func (r *reader) copyQuestion(b *block, texts [][]byte) {
	if !r.WholeRows {
		return
	}
	if first := b.lines[0]; first.Kind == bank.QuestionLine {
		r.CopyCell(batch.Cell{Name: numberColumn, Value: strconv.AppendInt(nil, int64(first.Number), 10)})
	}
	r.CopyCell(batch.Cell{Name: questionColumn, Value: texts[0], TextSlot: 1})
	for k, option := range texts[1:] {
		r.CopyCell(batch.Cell{Name: column.OptionName(k), Value: option, TextSlot: k + 2})
	}
	for _, section := range r.lines {
		r.CopyCell(section)
	}
	if passage := trimSeparators(r.data[b.passage.From:b.passage.To]); len(passage) > 0 {
		r.CopyCell(batch.Cell{Name: passageColumn, Value: passage})
	}
}
