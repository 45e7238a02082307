package pick

import (
	"bytes"
	"slices"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/jsonscan"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/text/content"
)

// This file serves Choice.EveryField, whose text is a list of all that a record says.

// Plain makes the parsers for records that are just a text. With EveryField, that is a field like any other.
func Plain(opts reading.Options) func() batch.Parser {
	if !opts.EveryField {
		return batch.Verbatim
	}
	return func() batch.Parser {
		p := New(column.Sole(opts))
		return func(record []byte, into *batch.Fields) error {
			p.Start()
			p.SetText(p.appendField(p.slots[0], record))
			into.Text = p.joinFields()
			return nil
		}
	}
}

// appendFields appends each string and number within a JSON value. It leaves out speakers and
// the labels of options, as the reading of a test item does, lest they break up the item's runs.
func (p *Picker) appendFields(fields [][]byte, value []byte) [][]byte {
	switch {
	case value[0] == '"':
		return p.appendField(fields, p.text(value))
	case jsonscan.NumberLength(value) > 0:
		return append(fields, value)
	case jsonscan.IsContainer(value):
		s := jsonscan.Scanner{Data: value}
		s.Members(func(name, member []byte) {
			p.TakeName(name)
			if !isSpeaker(name, member) && !isLabels(name, member) {
				fields = p.appendFields(fields, member)
			}
		})
	}
	return fields
}

// TakeName takes the name of a member if it is long enough to be a text, as in a map from questions to answers.
func (p *Picker) TakeName(name []byte) {
	const shortestText = 24 // bytes
	if len(name) >= shortestText {
		p.apart = append(p.apart, name)
	}
}

// isSpeaker reports whether a member names who speaks, in one word. "from" may also hold a text.
func isSpeaker(name, value []byte) bool {
	const longest = len(`"function_response"`)
	isBeyondAWord := func(r rune) bool { return r == ' ' || r == '\\' || r > '~' }
	return isRoleKey(string(name)) && len(value) <= longest && !bytes.ContainsFunc(value, isBeyondAWord)
}

// isLabels reports whether a member is the label of an option, or a list of such.
func isLabels(name, value []byte) bool {
	isLong := func(label []byte) bool { return len(label) > len(`"A"`) }
	if !slices.Contains(content.LabelKeys, string(name)) {
		return false
	}
	return !isLong(value) || value[0] == '[' && !slices.ContainsFunc(jsonscan.ElementsOf(value), isLong)
}

// appendField appends a plain text. One that is itself JSON is taken apart, since
// escapes and names would hide its words.
func (p *Picker) appendField(fields [][]byte, text []byte) [][]byte {
	value := bytes.TrimSpace(text)
	if len(value) == 0 || !jsonscan.IsContainer(value) && value[0] != '"' || !jsonscan.IsJSON(value) {
		return append(fields, text)
	}
	before := p.Err
	parts := p.appendFields(fields, value)
	if p.Err != nil && before == nil { // such as LaTeX within brackets and quotes, which is no JSON after all
		p.Err = nil
		return append(fields, text)
	}
	if !StartsWithTurn(value) { // a test item may be that very JSON, names and all
		p.apart = append(p.apart, text)
	}
	return parts
}

// joinFields returns the text: the fields of the chosen columns, and then the others.
func (p *Picker) joinFields() []byte {
	if len(p.Text) == 1 && len(p.slots[0]) == 1 && len(p.others)+len(p.apart) == 0 {
		return p.slots[0][0]
	}
	p.joined = p.joined[:0]
	join := func(fields [][]byte) {
		for _, field := range fields {
			p.joined = append(append(p.joined, field...), cellSeparator)
		}
	}
	for _, slot := range p.slots[:len(p.Text)] {
		join(slot)
	}
	join(p.others)
	join(p.apart)
	return p.joined
}
