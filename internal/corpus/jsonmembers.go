package corpus

import (
	"bytes"
	"strconv"
)

// members calls visit with the name and bytes of each value in the object or
// array that comes next. An array's values are named by their index from 0.
func (s *jsonScanner) members(visit func(name, value []byte)) {
	index := 0
	s.each(func(name []byte) {
		if name == nil {
			name = strconv.AppendInt(nil, int64(index), 10)
			index++
		} else if bytes.IndexByte(name, '\\') >= 0 {
			name, s.err = appendUnescaped(nil, name)
		}
		if value := s.value(); s.err == nil {
			visit(name, value)
		}
	})
}

// isContainer reports whether a value is an object or a list.
func isContainer(value []byte) bool { return value[0] == '{' || value[0] == '[' }

// A member is a named part of a JSON object.
type member struct {
	name  string
	value []byte
}

// membersOf returns none for any value but an object.
func membersOf(value []byte) (members []member) {
	if value[0] == '{' {
		s := jsonScanner{data: value}
		s.members(func(name, value []byte) { members = append(members, member{view(name), value}) })
	}
	return members
}

// elementsOf returns none for any value but a list.
func elementsOf(value []byte) (elements [][]byte) {
	if value[0] == '[' {
		s := jsonScanner{data: value}
		s.each(func([]byte) { elements = append(elements, s.value()) })
	}
	return elements
}

// plainString returns a scalar without its quotes, for comparing with a name.
func plainString(value []byte) string {
	if value[0] != '"' {
		return view(value)
	}
	text, _ := appendUnescaped(nil, value[1:len(value)-1])
	return view(text)
}
