package difference

import (
	"unicode"
	"unicode/utf8"
)

// Excerpts cuts two texts to at most limit characters each, around the first
// letter or digit in which they differ.
func Excerpts(a, b string, limit int) (string, string) {
	if len(a) <= limit && len(b) <= limit {
		return a, b
	}
	i, j := 0, 0
	for a != b {
		x, nextI := nextLetter(a, i)
		y, nextJ := nextLetter(b, j)
		if x != y {
			break
		}
		i, j = nextI, nextJ
		if x == 0 {
			i, j = 0, 0
			break
		}
	}
	return excerpt(a, i, limit), excerpt(b, j, limit)
}

// nextLetter returns the first letter or digit from i on, or 0, and where it ends.
func nextLetter(s string, i int) (letter rune, end int) {
	for at, r := range s[i:] {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r), i + at + utf8.RuneLen(r)
		}
	}
	return 0, len(s)
}

func excerpt(s string, at, limit int) string {
	from, to, length := at, at, 0
	back := func(until int) {
		for ; from > 0 && length < until; length++ {
			_, size := utf8.DecodeLastRuneInString(s[:from])
			from -= size
		}
	}
	back(limit / 3)
	for ; to < len(s) && length < limit; length++ {
		_, size := utf8.DecodeRuneInString(s[to:])
		to += size
	}
	back(limit)
	part := s[from:to]
	if from > 0 {
		part = ellipsis + part
	}
	if to < len(s) {
		part += ellipsis
	}
	return part
}
