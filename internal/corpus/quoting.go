package corpus

import "strings"

// appendCells appends each value after a separator, in quotes if it needs them.
func appendCells(dst []byte, separator byte, values []string) []byte {
	for _, value := range values {
		dst = append(dst, separator)
		if needsQuotes(value, separator) {
			dst = appendQuoted(dst, value)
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

// appendQuoted appends a value in quotes, with those inside it doubled.
func appendQuoted(dst []byte, value string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(value, `"`, `""`)...), '"')
}
