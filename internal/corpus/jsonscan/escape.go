package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/neardup/neardup/internal/corpus/source"
)

var errBadEscape = errors.New(`invalid JSON: a string has a bad \ escape`)

// AppendUnescaped appends what the inside of a JSON string stands for. Half of
// a surrogate pair, as cutting a text short leaves it, becomes U+FFFD and its number,
// so that no two become one.
func AppendUnescaped(dst, src []byte) ([]byte, error) {
	for len(src) > 0 {
		if src[0] != '\\' {
			plain := bytes.IndexByte(src, '\\')
			if plain < 0 {
				return append(dst, src...), nil
			}
			dst, src = append(dst, src[:plain]...), src[plain:]
		}
		if r := codeUnit(src); r >= 0 {
			src = src[6:]
			if utf16.IsSurrogate(r) {
				whole := utf16.DecodeRune(r, codeUnit(src))
				if whole == utf8.RuneError {
					dst = fmt.Appendf(dst, "%s%04x", source.Replacement, r)
					continue
				}
				r, src = whole, src[6:]
			}
			dst = utf8.AppendRune(dst, r)
			continue
		}
		if len(src) < 2 || escapes[src[1]] == 0 {
			return dst, errBadEscape
		}
		dst, src = append(dst, escapes[src[1]]), src[2:]
	}
	return dst, nil
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// hexDigits holds each digit's value plus one.
var hexDigits = [256]int8{
	'0': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	'A': 11, 12, 13, 14, 15, 16,
	'a': 11, 12, 13, 14, 15, 16,
}

// codeUnit is negative unless src starts with \uXXXX.
func codeUnit(src []byte) rune {
	if len(src) < 6 || src[0] != '\\' || src[1] != 'u' {
		return -1
	}
	return rune(hexDigits[src[2]]-1)<<12 | rune(hexDigits[src[3]]-1)<<8 |
		rune(hexDigits[src[4]]-1)<<4 | rune(hexDigits[src[5]]-1)
}
