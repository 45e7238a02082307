package jsonl

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestPlainPrefixOfEveryByteAtEveryPlace(t *testing.T) {
	for c := range 256 {
		for at := range 19 {
			s, want := []byte("!#[] 花\x7f\xa2\xdc\x80abcdefg"), 19
			s[at] = byte(c)
			if c < ' ' || c == '"' || c == '\\' {
				want = at
			}
			if got := plainPrefix(string(s)); got != want {
				t.Fatalf("%q: got %d, want %d", s, got, want)
			}
		}
	}
}

func FuzzTextAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{``, `"`, `""`, `"\`, `"\"`, `"\\"`, `"a"b`, `"花呗\n\u597d"`, `"\ud83d"`, "\"\t\"", "\"\xff\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		s := Scan(line)
		got := s.Text("")
		if want, err := jsontext.AppendUnquote(nil, line); s.Done() != (err == nil) || err == nil && got != string(want) {
			t.Errorf("got %q, %v; want %q, %v", got, s.Done(), want, err)
		}
	})
}

func TestParseFindsEveryLine(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		for _, length := range []int{0, pieceBytes - 2, pieceBytes - 1, pieceBytes, pieceBytes + 1} {
			want := []string{strings.Repeat("x", length), "", "a", strings.Repeat("y", length), "b"}
			for _, last := range []string{"", ending} {
				got, err := Parse(t.Context(), strings.Join(want, ending)+last, 2, func(_ int, line string, result *string) error {
					*result = line
					return nil
				})
				if err != nil || !slices.Equal(got, want) {
					t.Errorf("lines of %d bytes, ending in %q: got %d lines, %v", length, ending, len(got), err)
				}
			}
		}
	}
}
