package jsonscan

import (
	"bytes"
	"strconv"

	"github.com/neardup/neardup/internal/corpus/source"
)

// Members calls visit with the name and bytes of each value in the object or
// array that comes next. An array's values are named by their index from 0.
func (s *Scanner) Members(visit func(name, value []byte)) {
	index := 0
	s.Each(func(name []byte) {
		if name == nil {
			name = strconv.AppendInt(nil, int64(index), 10)
			index++
		} else if bytes.IndexByte(name, '\\') >= 0 {
			name, s.Err = AppendUnescaped(nil, name)
		}
		if value := s.Value(); s.Err == nil {
			visit(name, value)
		}
	})
}

// IsContainer reports whether a value is an object or a list.
func IsContainer(value []byte) bool { return value[0] == '{' || value[0] == '[' }

// A Member is a named part of a JSON object.
type Member struct {
	Name  string
	Value []byte
}

// MembersOf returns none for any value but an object.
func MembersOf(value []byte) (members []Member) {
	if value[0] == '{' {
		s := Scanner{Data: value}
		s.Members(func(name, value []byte) { members = append(members, Member{source.View(name), value}) })
	}
	return members
}

// ElementsOf returns none for any value but a list.
func ElementsOf(value []byte) (elements [][]byte) {
	if value[0] == '[' {
		s := Scanner{Data: value}
		s.Each(func([]byte) { elements = append(elements, s.Value()) })
	}
	return elements
}

// PlainString returns a scalar without its quotes, for comparing with a name.
func PlainString(value []byte) string {
	if value[0] != '"' {
		return source.View(value)
	}
	text, _ := AppendUnescaped(nil, value[1:len(value)-1])
	return source.View(text)
}
