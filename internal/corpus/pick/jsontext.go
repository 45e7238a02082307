package pick

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/source"
	"github.com/neardup/neardup/internal/text/content"
)

// A textWriter writes what JSON values say, so that spacing, escapes and the order of
// keys make no difference. What it returns is valid until its reset.
type textWriter struct {
	scratch []byte
	Err     error
}

func (s *textWriter) reset() { s.scratch, s.Err = s.scratch[:0], nil }

func isNull(value []byte) bool { return len(value) == 0 || value[0] == 'n' || value[0] == 'N' } // or NaN

// text spells one value as one cell. The commonest values need no copy.
func (s *textWriter) text(value []byte) []byte {
	switch {
	case isNull(value):
		return nil
	case value[0] == '"' && bytes.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1]
	case value[0] != '"' && !jsonscan.IsContainer(value):
		return value
	}
	from := len(s.scratch)
	if value[0] == '[' {
		s.writeElements(value)
	} else {
		s.write(value)
	}
	return s.scratch[from:]
}

// ValueAsText spells one value as it would be compared.
func ValueAsText(value []byte) string { return string(new(textWriter).text(value)) }

// Content is text, but a number has one spelling, as it does in Parquet and xlsx.
func (s *textWriter) Content(value []byte) []byte {
	if jsonscan.NumberLength(value) == 0 {
		return s.text(value)
	}
	from := len(s.scratch)
	s.write(value)
	return s.scratch[from:]
}

func (s *textWriter) write(value []byte) {
	switch {
	case isNull(value):
	case value[0] == '"':
		var err error
		s.scratch, err = jsonscan.AppendUnescaped(s.scratch, value[1:len(value)-1])
		s.Err = cmp.Or(s.Err, err)
	case value[0] == '[':
		s.scratch = append(s.scratch, '[')
		s.writeElements(value)
		s.scratch = append(s.scratch, ']')
	case value[0] == '{':
		s.writeObject(filledMembers(value))
	default:
		s.scratch = appendNumber(s.scratch, value)
	}
}

func (s *textWriter) writeElements(list []byte) {
	for k, element := range jsonscan.ElementsOf(list) {
		if k > 0 {
			s.scratch = append(s.scratch, column.ListSeparator...)
		}
		s.write(element)
	}
}

func (s *textWriter) writeObject(members []jsonscan.Member) {
	if t, isTurn := turnOf(members); isTurn {
		s.scratch = append(s.scratch, t.speaker+": "...)
		s.writeSaying(t)
		members = t.others
	}
	if len(members) == 0 {
		return
	}
	s.scratch = append(s.scratch, '{')
	for k, m := range members {
		if k > 0 {
			s.scratch = append(s.scratch, column.ListSeparator...)
		}
		s.scratch = append(s.scratch, m.Name...)
		s.scratch = append(s.scratch, " = "...)
		s.write(m.Value)
	}
	s.scratch = append(s.scratch, '}')
}

// filledMembers are in the order of their names. Parquet has null where JSON has no member.
func filledMembers(object []byte) []jsonscan.Member {
	members := slices.DeleteFunc(jsonscan.MembersOf(object), func(m jsonscan.Member) bool { return isNull(m.Value) })
	slices.SortStableFunc(members, func(a, b jsonscan.Member) int { return strings.Compare(a.Name, b.Name) })
	return members
}

// appendNumber spells 1.50 and 15e-1 as 1.5. It leaves alone what a float may not hold.
func appendNumber(dst, value []byte) []byte {
	const mostBytes = 16
	if len(value) > mostBytes || !bytes.ContainsAny(value, ".eE") || jsonscan.NumberLength(value) == 0 {
		return append(dst, value...)
	}
	number, err := strconv.ParseFloat(source.View(value), 64)
	if err != nil || number == 0 && bytes.ContainsAny(value, "eE") {
		return append(dst, value...)
	}
	return strconv.AppendFloat(dst, number, 'f', -1, 64)
}

// OptionsOf returns the options in a value, without the labels that some layouts
// put beside them, so that they equal the cells of option columns:
//
//	["x", "y"]    {"A": "x", "B": "y"}    {"label": ["A", "B"], "text": ["x", "y"]}
//	[{"label": "A", "text": "x"}, {"label": "B", "text": "y"}]
//
// An option with a letter goes to that letter's place, and null to a place that none has. An
// object with further members stays whole. It returns nil for an object of any other kind.
func OptionsOf(value []byte) [][]byte {
	var labels []string
	if listed, texts := labelled(value); texts != nil && texts[0] == '[' {
		for _, label := range jsonscan.ElementsOf(listed) {
			labels = append(labels, jsonscan.PlainString(label))
		}
		if labels == nil {
			return jsonscan.ElementsOf(texts)
		}
		return inPlaces(jsonscan.ElementsOf(texts), labels)
	}
	var options [][]byte
	if members := filledMembers(value); len(members) > 0 {
		for _, m := range members {
			labels, options = append(labels, m.Name), append(options, m.Value)
		}
		return inPlaces(options, labels)
	}
	elements := jsonscan.ElementsOf(value)
	if !slices.ContainsFunc(elements, jsonscan.IsContainer) {
		return elements
	}
	for k, element := range elements {
		label, text := labelled(element)
		labels, options = append(labels, ""), append(options, element)
		if label != nil {
			labels[k] = jsonscan.PlainString(label)
		}
		if text != nil {
			options[k] = text
		}
		if text != nil && content.IsLabelOf(labels[k], k) {
			elements[k] = text
		}
	}
	if placed := inPlaces(options, labels); placed != nil {
		return placed
	}
	return elements
}

// inPlaces returns nil unless each label is the usual one, or each is a letter of its own.
func inPlaces(options [][]byte, labels []string) (placed [][]byte) {
	const letters = "abcdefghij"
	areUsual := true
	for k, label := range labels {
		areUsual = areUsual && content.IsLabelOf(label, k)
	}
	if areUsual {
		return options
	}
	if len(labels) != len(options) || len(labels) < 2 {
		return nil
	}
	for k, label := range labels {
		place := strings.Index(letters, strings.ToLower(label))
		for len(placed) <= place {
			placed = append(placed, []byte("null"))
		}
		if len(label) != 1 || place < 0 || !isNull(placed[place]) {
			return nil
		}
		placed[place] = options[k]
	}
	return placed
}

// labelled returns the label of an object, and its text if it has nothing else.
func labelled(object []byte) (label, text []byte) {
	members, best := filledMembers(object), len(content.LabelKeys)
	for _, m := range members {
		if rank := slices.Index(content.LabelKeys, m.Name); 0 <= rank && rank < best {
			label, best = m.Value, rank
		}
		if slices.Contains(content.TextKeys, m.Name) {
			text = m.Value
		}
	}
	if len(members) != 2 || label == nil {
		return label, nil
	}
	return label, text
}
