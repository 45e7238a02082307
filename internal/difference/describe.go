package difference

import (
	"unicode"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/normalize"
)

const (
	wordsDescribed = 400
	mostEdits      = 6
	longestSide    = 60 // characters shown of either side of an edit
	contextLength  = 16
	ellipsis       = "…"
)

// Describe appends the edits from a to b in one line: [怎么→如何] [→呀].
// With context, each stands between some words of a, to be found in a long text.
func (f *Finder) Describe(dst []byte, a, b normalize.Text, context bool) []byte {
	edits, whole := f.Edits(a, b, wordsDescribed)
	shown := 0 // how much of a is written
	for i, e := range edits[:min(len(edits), mostEdits)] {
		if context {
			dst = appendBetween(dst, a[shown:e.A.From], i > 0, true)
		} else if i > 0 {
			dst = append(dst, ' ')
		}
		dst = appendSide(append(dst, '['), a[e.A.From:e.A.To])
		dst = appendSide(append(dst, "→"...), b[e.B.From:e.B.To])
		dst, shown = append(dst, ']'), e.A.To
	}
	switch {
	case !whole || len(edits) > mostEdits:
		return append(dst, " and more"...)
	case context && len(edits) > 0:
		return appendBetween(dst, a[shown:], true, false)
	}
	return dst
}

func appendSide(dst []byte, side normalize.Text) []byte {
	if len(side) <= longestSide {
		return side.AppendUTF8(dst)
	}
	return append(side[:longestSide].AppendUTF8(dst), ellipsis...)
}

// appendBetween shortens unchanged text to the ends that touch an edit.
func appendBetween(dst []byte, text normalize.Text, afterEdit, beforeEdit bool) []byte {
	if len(text) <= 2*contextLength {
		return text.AppendUTF8(dst)
	}
	if afterEdit {
		dst = text[:contextLength].AppendUTF8(dst)
	}
	dst = append(dst, ellipsis...)
	if beforeEdit {
		dst = text[len(text)-contextLength:].AppendUTF8(dst)
	}
	return dst
}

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
		if i, j = nextI, nextJ; x == 0 {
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
