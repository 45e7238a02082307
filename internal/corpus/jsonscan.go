package corpus

import (
	"bytes"
	"errors"
	"fmt"
)

// A general decoder visits every byte of every string, which costs several
// times what the rest of reading does. This scanner checks the structure, leaps
// from quote to quote, and unescapes only the strings that are compared. Like
// Python, it lets NaN and Infinity pass, and also control characters in strings.

// A jsonScanner walks JSON. After a fault it stays where the fault is.
type jsonScanner struct {
	data  []byte
	at    int
	depth int
	err   error
	trail *trail
}

// scanRecord passes over a byte-order mark, since files that were joined with
// cat have some in the middle.
func scanRecord(record []byte) jsonScanner {
	return jsonScanner{data: bytes.TrimPrefix(record, []byte(byteOrderMark))}
}

// end is a fault unless only white space is left.
func (s *jsonScanner) end() {
	if s.peek(); s.at < len(s.data) {
		s.expected("a line break")
	}
}

func (s *jsonScanner) expected(what string) {
	switch {
	case s.err != nil:
	case s.at >= len(s.data):
		s.err = fmt.Errorf("invalid JSON: it ends where %s should follow", what)
	default:
		s.err = fmt.Errorf("invalid JSON: %s should stand before %s", what, quote(excerpt(s.data[s.at:])))
	}
}

// peek steps over white space and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// value steps over the next value and returns its bytes.
func (s *jsonScanner) value() []byte {
	c, from := s.peek(), s.at
	s.trail.reach(from)
	switch c {
	case '"':
		s.skipString()
	case '{', '[':
		s.each(func([]byte) { s.value() })
	default:
		s.skipScalar()
	}
	return s.data[from:s.at]
}

// each steps through the object or array that comes next, and calls visit
// before every value, which visit must step over. An object's keys are passed
// without their quotes but still escaped; an array's are nil.
func (s *jsonScanner) each(visit func(key []byte)) {
	open := s.peek()
	shut := open + 2 // as in ASCII both [ ] and { } are
	if s.depth++; s.depth > maxNesting {
		s.err = errDeep
		return
	}
	s.at++
	for more := s.peek() != shut; more; {
		var key []byte
		if open == '{' {
			key = s.key()
		}
		if s.err == nil {
			visit(key)
		}
		if s.err != nil {
			return
		}
		switch s.peek() {
		case ',':
			s.at++
		case shut:
			more = false
		default:
			s.expected("a comma or " + string(shut))
			return
		}
	}
	s.at++
	s.depth--
}

func (s *jsonScanner) key() []byte {
	if s.peek() != '"' {
		s.expected("a name in double quotes")
		return nil
	}
	from := s.at + 1
	s.skipString()
	to := s.at - 1
	if s.err != nil || s.peek() != ':' {
		s.expected("a colon")
		return nil
	}
	s.at++
	return s.data[from:to]
}

func (s *jsonScanner) skipString() {
	for at := s.at + 1; ; at++ {
		if s.trail != nil {
			at = s.trail.seek(at, '"')
		}
		i := bytes.IndexByte(s.data[at:], '"')
		if i < 0 {
			s.err = errors.New("invalid JSON: a string is not closed")
			return
		}
		at += i
		slashes := 0
		for s.data[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			s.at = at + 1
			return
		}
	}
}

func (s *jsonScanner) skipScalar() {
	rest := s.data[s.at:]
	n := numberLength(rest)
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if n > 0 {
			break
		}
		if bytes.HasPrefix(rest, []byte(word)) {
			n = len(word)
		}
	}
	if s.at += n; n == 0 {
		s.expected("a value")
	}
}

// numberLength returns 0 if data does not start with a number.
func numberLength(data []byte) (n int) {
	skip := func(a, b byte) bool {
		found := n < len(data) && (data[n] == a || data[n] == b)
		if found {
			n++
		}
		return found
	}
	digits := func() bool {
		from := n
		for n < len(data) && data[n]-'0' <= 9 {
			n++
		}
		return n > from
	}
	skip('-', '-')
	if !digits() || skip('.', '.') && !digits() {
		return 0
	}
	if skip('e', 'E') {
		if skip('+', '-'); !digits() {
			return 0
		}
	}
	return n
}

// isJSON reports whether a record is one well-formed value.
func isJSON(record []byte) bool {
	s := scanRecord(record)
	s.value()
	s.end()
	return s.err == nil
}
