// Package jsonl writes and reads lines of JSON whose layout is known in advance.
// The general library visits every character and copies every string, which
// takes several times as long; here it is called only for strings with escapes.
package jsonl

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/segmentio/asm/utf8"
)

// AppendString appends s, which should be valid UTF-8, in quotes.
func AppendString(dst []byte, s string) []byte {
	if plainPrefix(s) == len(s) {
		return append(append(append(dst, '"'), s...), '"')
	}
	dst, _ = jsontext.AppendQuote(dst, s) // the only error says that U+FFFD was written
	return dst
}

// plainPrefix counts the bytes before the first quote, backslash or control.
func plainPrefix(s string) int {
	const ones = 0x0101010101010101
	rest := bytesOf(s)
	for ; len(rest) >= 8; rest = rest[8:] {
		// Subtracting sets the top bit of a byte that was smaller. Flipping
		// bit 1 moves the quote next to the controls, so one test finds both.
		x := binary.LittleEndian.Uint64(rest)
		if found := ((x ^ 2*ones - 0x21*ones) | (x ^ '\\'*ones - ones)) &^ x & (0x80 * ones); found != 0 {
			return len(s) - len(rest) + bits.TrailingZeros64(found)/8
		}
	}
	for len(rest) > 0 && rest[0] >= ' ' && rest[0] != '"' && rest[0] != '\\' {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}

func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// A Scanner takes a line apart from the left. It allows no white space.
type Scanner struct {
	rest   string
	failed bool
}

// Scan starts on a line without its ending.
func Scan(line string) Scanner { return Scanner{line, !utf8.Valid(bytesOf(line))} }

// Done reports whether all of the line was read, and was as expected.
func (s *Scanner) Done() bool { return s.rest == "" && !s.failed }

// Skip steps over literal if it comes next.
func (s *Scanner) Skip(literal string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, literal)
	return found
}

// Expect steps over literal, which must come next.
func (s *Scanner) Expect(literal string) {
	if !s.Skip(literal) {
		s.failed = true
	}
}

// Text reads the string that follows before. Unless it has escapes, it is a
// part of the line.
func (s *Scanner) Text(before string) string {
	s.Expect(before)
	if s.failed || !strings.HasPrefix(s.rest, `"`) {
		s.failed = true
		return ""
	}
	end, escaped := 1+plainPrefix(s.rest[1:]), false
	for ; end+1 < len(s.rest) && s.rest[end] == '\\'; escaped = true {
		end += 2 + plainPrefix(s.rest[end+2:])
	}
	s.failed = end == len(s.rest) || s.rest[end] != '"'
	if s.failed {
		return ""
	}
	quoted := s.rest[:end+1]
	s.rest = s.rest[end+1:]
	if !escaped {
		return quoted[1:end]
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, end), quoted)
	s.failed = err != nil
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Number reads the number that follows before and ends at a comma.
func (s *Scanner) Number(before string) float64 {
	s.Expect(before)
	end := max(0, strings.IndexByte(s.rest, ','))
	number, err := strconv.ParseFloat(s.rest[:end], 64)
	s.rest, s.failed = s.rest[end:], s.failed || err != nil
	return number
}

// Decode reads a value of any layout, through the general library.
func (s *Scanner) Decode(into any) {
	decoder := jsontext.NewDecoder(strings.NewReader(s.rest))
	s.failed = json.UnmarshalDecode(decoder, into) != nil || s.failed
	s.rest = s.rest[decoder.InputOffset():]
}
