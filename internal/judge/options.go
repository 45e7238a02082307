package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/width"

	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/wording"
)

// This file is about two questions whose options stand in another order.

const separator = string(normalize.ColumnSeparator)

func stemOf(question string) string {
	stem, _, _ := strings.Cut(question, separator)
	return stem
}

// alignOptions gives the second plain text its options in the order of the first. If
// that moves any, it keeps both lists as they were written, for the answers.
func (j *Judge) alignOptions() {
	first, second := strings.Split(j.plain[0].Text, separator), strings.Split(j.plain[1].Text, separator)
	if len(first) != len(second) {
		return
	}
	aligned, targets := slices.Clone(second), j.inOrderOfWording(first[1:])
	for k, from := range j.inOrderOfWording(second[1:]) {
		aligned[1+targets[k]] = second[1+from]
	}
	if !slices.Equal(aligned, second) {
		j.plain[1].Text, j.options = strings.Join(aligned, separator), [2][]string{first[1:], second[1:]}
	}
}

// inOrderOfWording returns the indexes of some options. Those with one wording go by their spelling.
func (j *Judge) inOrderOfWording(options []string) []int {
	order, wordings := make([]int, len(options)), make([]string, len(options))
	for k, option := range options {
		order[k], wordings[k] = k, j.wordingOfOption(option)
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(wordings[a], wordings[b]), cmp.Compare(options[a], options[b]))
	})
	return order
}

func (j *Judge) wordingOfOption(option string) string {
	j.forms[0], _ = j.cells.Fold(j.forms[0], option)
	return j.reader.Wording(wording.Plain{}, j.forms[0]).String()
}

// agreeInOtherOrder compares two cells of a column. Equal ones differ if they go by the places of the options.
func (j *Judge) agreeInOtherOrder(
	options [2][]string, name string, column content.Column, kept, own normalize.Written,
) bool {
	if isOrderOfOptions(own) || isOrderOfOptions(kept) {
		return false
	}
	if same, nameOptions := j.nameTheSame(options, [2]string{kept.Text, own.Text}); nameOptions {
		return same && (column.MayBeAnswer || j.agree(kept, own)) // elsewhere, A and B may be two grades
	}
	return j.agree(kept, own) && !j.goesByPlaces(options[0], name, column, own.Text)
}

// isOrderOfOptions reports whether a cell may put options in an order. Letters that ascend are else a choice.
func isOrderOfOptions(cell normalize.Written) bool {
	labels := labelsIn(cell.Text)
	return len(labels) > 1 && (!slices.IsSorted([]byte(labels)) || wording.AsksForOrder(stemOf(cell.Question)))
}

// goesByPlaces reports whether a cell that is no plain label holds for only one order of the options.
func (j *Judge) goesByPlaces(options []string, name string, column content.Column, cell string) bool {
	isPlaces := column.MayBeAnswer && places().MatchString(width.Fold.String(cell))
	return ofOneOption().MatchString(name) || (isPlaces || wording.MentionsOption(cell)) && !j.isAmong(options, cell)
}

// OrderOf returns a hash that the records with one wording share if their options stand in one order.
// If isFixed, the record conflicts with any whose options stand in another. withPool says that those may be a pool's.
func (j *Judge) OrderOf(r record.Record, withPool bool) (order uint64, isFixed bool) {
	j.forms[0], _ = j.texts.Fold(j.forms[0], r.Text)
	plain := j.reader.Plain(r.Text, j.forms[0])
	hasOptions := plain.HasOptions
	plain.HasOptions = false // so that they stay as they stand
	order = xxhash.Sum64(j.reader.Wording(plain, j.forms[0]).Bytes())
	if !hasOptions {
		return order, false
	}
	parts := strings.Split(plain.Text, separator)
	for name, value := range r.Content.All() {
		column, counts := j.source.Columns.Named(name)
		if !counts || withPool && !column.InPool {
			continue
		}
		if isOrderOfOptions(normalize.Written{Text: value, Question: r.Text}) ||
			!NamesOptions(value) && j.goesByPlaces(parts[1:], name, column, value) {
			return order, true
		}
	}
	return order, wording.OrderMatters(parts[0], parts[1:])
}

// ofOneOption matches the name of a column such as image_a or 选项A图片.
var ofOneOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[^a-z])[a-h](?:$|[^a-z])|(?:option|choice|选项)[ _]?\d`)
})

// places matches the answers that name options in a way that labelsIn does not read: ①, ab, A和C or [1, 0, 0].
var places = sync.OnceValue(func() *regexp.Regexp {
	const place = `(?:[\da-j①-⑩⑴-⑽一二三四五六甲乙丙丁]|true|false)`
	const between = `(?:[^\pL\pN]|option|choice|answer|opt?|and|[选選项項第个個和与及])*`
	return regexp.MustCompile(`(?i)^` + between + `(?:` + place + between + `)+$`)
})

// isAmong reports whether an answer is the text of an option.
func (j *Judge) isAmong(options []string, answer string) bool {
	answer = j.wordingOfOption(answer)
	return slices.ContainsFunc(options, func(option string) bool { return j.wordingOfOption(option) == answer })
}

// NamesOptions reports whether a cell may be an answer that names options: by their letters, or one by its number.
func NamesOptions(cell string) bool { return labelsIn(cell) != "" }

// labelsIn returns a digit, or some capitals, or "".
func labelsIn(cell string) string {
	const longest = 40 // bytes
	if len(cell) > longest {
		return ""
	}
	labels := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" ,;.、。|()[]\"'│", r) {
			return -1
		}
		return r
	}, width.Fold.String(strings.TrimSuffix(cell, ".0")))
	if len(labels) == 1 {
		labels = strings.ToUpper(labels)
	}
	if len(labels) == 1 && strings.ContainsAny(labels, "0123456789") || strings.Trim(labels, "ABCDEFGHIJ") == "" {
		return labels
	}
	return ""
}

// nameTheSame compares two answers to questions whose options stand in another order. An
// answer may be read in several ways, and must agree in each: 1 may be the first option, the
// second, or the one that says 1. If neither names an option, ok is false.
func (j *Judge) nameTheSame(options [2][]string, answers [2]string) (agree, ok bool) {
	labels := [2]string{labelsIn(answers[0]), labelsIn(answers[1])}
	if labels[0] == "" || labels[1] == "" {
		return false, false
	}
	agree = true
	for _, first := range "A01" {
		named := [2][]string{j.namedBy(options[0], labels[0], first), j.namedBy(options[1], labels[1], first)}
		if named[0] == nil || named[1] == nil {
			continue
		}
		slices.Sort(named[0])
		slices.Sort(named[1])
		agree, ok = agree && slices.Equal(named[0], named[1]), true
	}
	isAnOption := func(answer string) bool {
		return slices.ContainsFunc(options[0], func(option string) bool { return strings.TrimSpace(option) == answer })
	}
	if isAnOption(labels[0]) && isAnOption(labels[1]) {
		agree = agree && labels[0] == labels[1]
	}
	return agree, ok
}

// namedBy returns the wordings of the options that some labels name, given the label
// of the first. It is nil if one of them names none.
func (j *Judge) namedBy(options []string, labels string, first rune) (named []string) {
	for _, label := range labels {
		k := int(label - first)
		if k < 0 || k >= len(options) || (label < 'A') != (first < 'A') {
			return nil
		}
		named = append(named, j.wordingOfOption(options[k]))
	}
	return named
}
