package column

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/reading"
)

func noTextName(opts reading.Options) error {
	return fmt.Errorf("no header names the text in a well-known way; choose it with %s, by name or position",
		opts.Flag(option.Text))
}

// findText returns the column with a well-known name or the sole one, followed by
// those that complete it: an instruction's input, or a question's options.
func findText(columns []Column, id int, opts reading.Options) ([]int, error) {
	tests := []func(name string) bool{IsTextName, IsChatName}
	for _, other := range otherTextNames {
		tests = append(tests, func(name string) bool { return bare(name) == other })
	}
	top := func(fits func(c Column) bool) []int {
		return slices.DeleteFunc(matching(columns, fits), func(i int) bool { return i == id || columns[i].Nested })
	}
	var found []int
	for _, fits := range append(tests, isTitleName) {
		found = top(func(c Column) bool {
			return fits(c.Name) && (bare(c.Name) != "user" || roleOf(c, columns) == AllContent)
		})
		if len(found) > 0 {
			break
		}
	}
	if len(found) == 0 {
		found = top(func(c Column) bool { return c.Name != "" || c.sample() != "" })
	}
	if len(found) > 1 && IsTextName(columns[found[0]].Name) {
		if opts.TakesAll() {
			return append(questionsLast(columns, found), optionsFor(columns, opts, id)...), nil
		}
		return nil, fmt.Errorf("the text could be in any of %s; name one or several with %s",
			labels(columns, found), opts.Flag(option.Text))
	}
	if len(found) != 1 {
		return nil, noTextName(opts)
	}
	switch name := bare(columns[found[0]].Name); {
	case isTitleName(name):
		found[0] = bodyOf(columns, found[0], id)
	case name == "instruction" || name == "指令" || name == "prompt":
		found = append(found, top(func(c Column) bool { return isInputName(c.Name) })...)
	}
	return append(found, optionsFor(columns, opts, found[0], id)...), nil
}

// questionsLast orders several texts so that no other stands between a question and its options.
func questionsLast(columns []Column, texts []int) []int {
	isQuestion := func(i int) bool { return IsQuestionName(columns[i].Name) }
	questions := slices.DeleteFunc(slices.Clone(texts), func(i int) bool { return !isQuestion(i) })
	return append(slices.DeleteFunc(texts, isQuestion), questions...)
}

// optionsFor is optionColumns, but in a test file a plural such as "answers" is no option S.
func optionsFor(columns []Column, opts reading.Options, except ...int) []int {
	return slices.DeleteFunc(optionColumns(columns, except...), func(i int) bool {
		label, _ := OptionLabel(columns[i].Name)
		return opts.IsTest && label == "s"
	})
}

// intoQuestion returns the stem and the options, if the text is one object that has both,
// as in ARC. It otherwise returns the text's columns as they are.
func intoQuestion(columns []Column, text []int) []int {
	member := func(fits func(name string) bool) int {
		return slices.IndexFunc(columns, func(c Column) bool {
			name, isWithin := strings.CutPrefix(c.Name, columns[text[0]].Name+".")
			return c.Nested && isWithin && !strings.Contains(name, ".") && fits(name)
		})
	}
	stem := member(IsTextName)
	options := member(func(name string) bool {
		label, isOption := OptionLabel(name)
		return isOption && label == ""
	})
	if len(text) > 1 || stem < 0 || options < 0 {
		return text
	}
	return []int{stem, options}
}

// bodyOf returns the column of prose that is longer than the title, or else the title.
func bodyOf(columns []Column, title, id int) int {
	length := func(i int) int { return len(strings.Join(columns[i].Values, "")) }
	isProse := func(value string) bool {
		return strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf })
	}
	body := title
	for i, c := range columns {
		_, isOption := OptionLabel(c.Name)
		isUnknown := !c.Nested && !c.IsList && i != id && !isOption &&
			!IsContentName(c.Name) && roleOf(c, columns) == AllContent
		isFilled := 10*len(c.Values) >= 9*len(columns[title].Values)
		if isUnknown && isFilled && c.mostlyHas(isProse) && length(i) > length(body) {
			body = i
		}
	}
	return body
}

// optionColumns puts the options in the order of their labels, so that files
// agree whatever the order of their columns.
func optionColumns(columns []Column, except ...int) (found []int) {
	labelOf := map[int]string{}
	lettered := slices.ContainsFunc(columns, func(c Column) bool { return bare(c.Name) == "a" })
	for i, c := range columns {
		label, isOption := OptionLabel(c.Name)
		if len(bare(c.Name)) == 1 && !lettered { // a lone d is more likely a date
			continue
		}
		if c.Name == "" { // one heading merged over several columns
			label, isOption = labelOf[i-1]
		}
		if isOption && !c.Nested && !slices.Contains(except, i) {
			labelOf[i] = label
			found = append(found, i)
		}
	}
	if len(found) == 1 && labelOf[found[0]] != "" && len(bare(columns[found[0]].Name)) == 2 {
		return nil // qa is no option without qb
	}
	slices.SortStableFunc(found, func(a, b int) int {
		return cmp.Or(cmp.Compare(len(labelOf[a]), len(labelOf[b])), cmp.Compare(labelOf[a], labelOf[b]))
	})
	return found
}
