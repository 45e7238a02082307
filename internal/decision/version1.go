package decision

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/text/content"
)

// ListMark parts the elements of a list that is one cell of a text.
const ListMark = "␟"

// FromVersion1 returns a text of a stored file of version 1 as it is read today.
// That version made one cell of a last column that lists options, labels included.
func FromVersion1(text string) string {
	const separator, escapeMark = "\x1f", "␛"
	start := strings.LastIndex(text, separator) + 1
	if start == 0 || !strings.Contains(text[start:], ListMark) || strings.Contains(text[start:], escapeMark) {
		return text
	}
	return text[:start] + strings.Join(withoutLabels(strings.Split(text[start:], ListMark)), separator)
}

// withoutLabels takes the keys and values of an object as version 1 listed them:
//
//	A x B y                            {"A": "x", "B": "y"}
//	label A text x label B text y      [{"label": "A", "text": "x"}, …]
//	text x y label A B                 {"text": ["x", "y"], "label": ["A", "B"]}
//
// A label and its text may stand in either order. Anything else is a plain list.
func withoutLabels(parts []string) []string {
	const leastOptions = 2
	half := len(parts) / 2
	if len(parts) < 2*leastOptions || len(parts)%2 != 0 {
		return parts
	}
	if labels, texts := underKeys(parts[:half], parts[half:]); areLabels(labels) {
		return texts
	}
	var labels, texts []string
	for option := range slices.Chunk(parts, 4) {
		label, text := underKeys(option[:2], option[2:])
		labels, texts = append(labels, label...), append(texts, text...)
	}
	if 4*len(labels) == len(parts) && areLabels(labels) {
		return texts
	}
	labels, texts = nil, nil
	for option := range slices.Chunk(parts, 2) {
		labels, texts = append(labels, option[0]), append(texts, option[1])
	}
	if areLabels(labels) && labels[0] != "1" { // 1, 7, 2, 9 may well be four options
		return texts
	}
	return parts
}

// underKeys takes two keys, each with its values, and tells the labels from the texts.
func underKeys(a, b []string) (labels, texts []string) {
	isLabel := func(values []string) bool { return len(values) > 0 && slices.Contains(content.LabelKeys, values[0]) }
	isText := func(values []string) bool { return len(values) > 0 && slices.Contains(content.TextKeys, values[0]) }
	switch {
	case isLabel(a) && isText(b):
		return a[1:], b[1:]
	case isText(a) && isLabel(b):
		return b[1:], a[1:]
	}
	return nil, nil
}

func areLabels(labels []string) bool {
	for k, label := range labels {
		if !content.IsLabelOf(label, k) {
			return false
		}
	}
	return len(labels) > 0
}
