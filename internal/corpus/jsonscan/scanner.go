// Package jsonscan walks JSON without decoding it.
//
// A general decoder visits every byte of every string, which costs several
// times what the rest of reading does. This scanner checks the structure, leaps
// from quote to quote, and unescapes only the strings that are compared. Like
// Python, it lets NaN and Infinity pass, and also control characters in strings.
package jsonscan

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A Scanner walks JSON. After a fault it stays where the fault is.
type Scanner struct {
	Data  []byte
	At    int
	depth int
	Err   error
	Trail *source.Trail
}

// ScanRecord passes over a byte-order mark, since files that were joined with
// cat have some in the middle.
func ScanRecord(record []byte) Scanner {
	return Scanner{Data: bytes.TrimPrefix(record, []byte(source.ByteOrderMark))}
}

// End is a fault unless only white space is left.
func (s *Scanner) End() {
	s.Peek()
	if s.At < len(s.Data) {
		s.expected("a line break")
	}
}

func (s *Scanner) expected(what string) {
	switch {
	case s.Err != nil:
	case s.At >= len(s.Data):
		s.Err = fmt.Errorf("invalid JSON: it ends where %s should follow", what)
	default:
		s.Err = fmt.Errorf("invalid JSON: %s should stand before %s", what, show.Quote(show.Excerpt(s.Data[s.At:])))
	}
}

// Peek steps over white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.At < len(s.Data); s.At++ {
		if c := s.Data[s.At]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// Value steps over the next value and returns its bytes.
func (s *Scanner) Value() []byte {
	c, from := s.Peek(), s.At
	s.Trail.Reach(from)
	switch c {
	case '"':
		s.skipString()
	case '{', '[':
		s.Each(func([]byte) { s.Value() })
	default:
		s.skipScalar()
	}
	return s.Data[from:s.At]
}

// Each steps through the object or array that comes next, and calls visit
// before every value, which visit must step over. An object's keys are passed
// without their quotes but still escaped; an array's are nil.
func (s *Scanner) Each(visit func(key []byte)) {
	open := s.Peek()
	shut := open + 2 // as in ASCII both [ ] and { } are
	s.depth++
	if s.depth > source.MaxNesting {
		s.Err = source.ErrDeep
		return
	}
	s.At++
	for more := s.Peek() != shut; more; {
		var key []byte
		if open == '{' {
			key = s.key()
		}
		if s.Err == nil {
			visit(key)
		}
		if s.Err != nil {
			return
		}
		switch s.Peek() {
		case ',':
			s.At++
		case shut:
			more = false
		default:
			s.expected("a comma or " + string(shut))
			return
		}
	}
	s.At++
	s.depth--
}

func (s *Scanner) key() []byte {
	if s.Peek() != '"' {
		s.expected("a name in double quotes")
		return nil
	}
	from := s.At + 1
	s.skipString()
	to := s.At - 1
	if s.Err != nil || s.Peek() != ':' {
		s.expected("a colon")
		return nil
	}
	s.At++
	return s.Data[from:to]
}

func (s *Scanner) skipString() {
	for at := s.At + 1; ; at++ {
		if s.Trail != nil {
			at = s.Trail.Seek(at, '"')
		}
		i := bytes.IndexByte(s.Data[at:], '"')
		if i < 0 {
			s.Err = errors.New("invalid JSON: a string is not closed")
			return
		}
		at += i
		slashes := 0
		for s.Data[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			s.At = at + 1
			return
		}
	}
}

func (s *Scanner) skipScalar() {
	rest := s.Data[s.At:]
	n := NumberLength(rest)
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if n > 0 {
			break
		}
		if bytes.HasPrefix(rest, []byte(word)) {
			n = len(word)
		}
	}
	s.At += n
	if n == 0 {
		s.expected("a value")
	}
}

// NumberLength returns 0 if data does not start with a number.
func NumberLength(data []byte) (n int) {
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
		skip('+', '-')
		if !digits() {
			return 0
		}
	}
	return n
}

// IsJSON reports whether a record is one well-formed value.
func IsJSON(record []byte) bool {
	s := ScanRecord(record)
	s.Value()
	s.End()
	return s.Err == nil
}
