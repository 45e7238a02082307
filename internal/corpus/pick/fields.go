package pick

import (
	"bytes"

	"github.com/neardup/neardup/internal/corpus/jsonscan"
)

// This file serves Choice.EveryField, whose text is a list of all that a record says.

// appendFields appends each string and number within a JSON value. Who speaks is no part of what is said.
func (p *Picker) appendFields(fields [][]byte, value []byte) [][]byte {
	switch {
	case value[0] == '"':
		return p.appendField(fields, p.text(value))
	case jsonscan.NumberLength(value) > 0:
		return append(fields, value)
	case jsonscan.IsContainer(value):
		s := jsonscan.Scanner{Data: value}
		s.Members(func(name, member []byte) {
			const longestRole = len(`"function_response"`)
			if !isRoleKey(string(name)) || len(member) > longestRole {
				fields = p.appendFields(fields, member)
			}
		})
	}
	return fields
}

// appendField appends a plain text. One that is itself JSON is taken apart if it is a chat,
// or if escapes would hide its words.
func (p *Picker) appendField(fields [][]byte, text []byte) [][]byte {
	if len(text) == 0 || !jsonscan.IsContainer(text) || !jsonscan.IsJSON(text) ||
		bytes.IndexByte(text, '\\') < 0 && !StartsWithTurn(text) {
		return append(fields, text)
	}
	before := p.Err
	apart := p.appendFields(fields, text)
	if p.Err != nil && before == nil { // such as LaTeX within brackets and quotes, which is no JSON after all
		p.Err = nil
		return append(fields, text)
	}
	return apart
}

// joinFields returns the text: the fields of the chosen columns, and then the others.
func (p *Picker) joinFields() []byte {
	if len(p.Text) == 1 && len(p.slots[0]) == 1 && len(p.others) == 0 {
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
	return p.joined
}
