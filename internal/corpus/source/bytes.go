package source

import (
	"bytes"
	"unsafe"
)

// Resized returns a slice of length n with undefined contents, in s if it fits.
func Resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+min(cap(s), n/8))
}

// View returns bytes that will not change as a string, without copying them.
func View(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// LineEnd returns the place of the first line break from at on, or len(data).
// A line break is LF, CRLF or CR.
func LineEnd(data []byte, at int) int {
	const window = 512 // bounds the search for the kind of break that is absent
	for ; at < len(data); at += window {
		near := data[at:min(len(data), at+window)]
		lf := bytes.IndexByte(near, '\n')
		if lf >= 0 {
			near = near[:lf]
		}
		if cr := bytes.IndexByte(near, '\r'); cr >= 0 {
			return at + cr
		}
		if lf >= 0 {
			return at + lf
		}
	}
	return len(data)
}

// SkipBreak steps over the line break at the given place, if there is one.
func SkipBreak(data []byte, at int) int {
	if at < len(data) && data[at] == '\r' {
		at++
	}
	if at < len(data) && data[at] == '\n' {
		at++
	}
	return at
}

func countBreaks(data []byte) int {
	return bytes.Count(data, []byte("\n")) + bytes.Count(data, []byte("\r")) - bytes.Count(data, []byte("\r\n"))
}

// Blank reports whether a text is empty or all white space.
func Blank(text []byte) bool {
	// Most text starts with a byte that no space starts with.
	if len(text) > 0 && (text[0] > 0xe3 || ' ' < text[0] && text[0] < 0xc2) {
		return false
	}
	return len(bytes.TrimSpace(text)) == 0
}
