package format

import "strings"

// AppendCells appends each value after a separator, in quotes if it needs them.
func AppendCells(dst []byte, separator byte, values []string) []byte {
	for _, value := range values {
		dst = append(dst, separator)
		if needsQuotes(value, separator) {
			dst = AppendQuoted(dst, value)
		} else {
			dst = append(dst, value...)
		}
	}
	return dst
}

// needsQuotes lets a quote inside a TSV value pass, because many readers of TSV
// know no quoting and the others take it for text.
func needsQuotes(value string, separator byte) bool {
	for i := range len(value) {
		if c := value[i]; c == separator || c == '\n' || c == '\r' || c == '"' && separator != '\t' {
			return true
		}
	}
	return strings.HasPrefix(strings.TrimLeft(value, " "), `"`)
}

// AppendQuoted appends a value in quotes, with those inside it doubled.
func AppendQuoted(dst []byte, value string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(value, `"`, `""`)...), '"')
}
