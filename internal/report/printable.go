package report

import (
	"strconv"
	"unicode/utf8"
)

// Printable makes text safe for one line of a terminal. Control characters,
// line separators, bidi overrides and invalid UTF-8 are shown as Go's escapes:
// \t, \x1b, \u202e.
func Printable(text string) string {
	return string(appendPrintable(nil, text))
}

func appendPrintable(dst []byte, text string) []byte {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if isUnprintable(r, size) {
			var scratch [16]byte
			quoted := strconv.AppendQuoteToASCII(scratch[:0], text[:size])
			dst = append(dst, quoted[1:len(quoted)-1]...)
		} else {
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return dst
}

// isUnprintable takes the two results of utf8.DecodeRune.
func isUnprintable(r rune, size int) bool {
	return r < ' ' || r >= 0x7f && r <= 0x9f || // controls
		r >= 0x2028 && r <= 0x202e || // line separators, bidi embeddings and overrides
		r >= 0x2066 && r <= 0x2069 || // bidi isolates
		r == utf8.RuneError && size == 1
}
