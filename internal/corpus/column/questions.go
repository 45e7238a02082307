package column

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/corpus/reading"
)

// chooseText is findText, but never takes a title or a passage for the item of a test file that has questions.
func (c *Choice) chooseText(columns []Column, opts reading.Options) (err error) {
	at := -1
	if opts.IsTest {
		at = questionsIn(columns)
	}
	switch {
	case at < 0:
		c.Text, err = findText(columns, c.ID, opts)
	case columns[at].Nested || columns[at].IsList:
		// The sample may not reach into every list, so all are looked through.
		c.Text = matching(columns, func(other Column) bool { return !other.Nested && other.IsList })
		c.HasSeveral = true
	default:
		c.Text = append([]int{at}, optionsFor(columns, opts, at, c.ID)...)
	}
	return err
}

// questionsIn returns the first column that shows a list of questions, or a question within
// another value. It is -1 if there is none, or if the record has a question of its own.
func questionsIn(columns []Column) int {
	asks := func(c Column) bool {
		return !c.Nested && (IsTextName(c.Name) || isOtherTextName(c.Name)) &&
			!isPassageName(c.Name) && !IsQuestionsName(c.Name)
	}
	if slices.ContainsFunc(columns, asks) {
		return -1
	}
	return slices.IndexFunc(columns, func(c Column) bool {
		name := c.Name[strings.LastIndexByte(c.Name, '.')+1:]
		return c.Nested && IsQuestionName(name) || c.IsList && IsQuestionsName(name) || bare(name) == "questions"
	})
}

// OptionsAmong returns which members of a test item are its options, in their order.
func OptionsAmong(names []string) []int {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i].Name = name
	}
	return optionsFor(columns, reading.Options{IsTest: true})
}
