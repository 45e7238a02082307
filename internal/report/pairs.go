package report

import (
	"context"
	"io"
	"strings"
	"unicode/utf8"
)

// WritePairs prints pairs as TSV. It calls pair and appendID concurrently.
//
// No field is quoted. An id is escaped as by Printable, and so that this can be
// undone a backslash is doubled. A leading quote, from which a CSV reader would
// read on into later rows, becomes \x22.
func WritePairs(
	ctx context.Context, w io.Writer, threads int, rows Rows, pair func(i int) (a, b int, similarity float64),
	appendID func(dst []byte, record int) []byte,
) error {
	return writeLines(ctx, w, threads, rows, pairsPerPiece, "a\tb\tsimilarity\n", func(dst []byte, _, i int) []byte {
		a, b, similarity := pair(i)
		for _, record := range [...]int{a, b} {
			start := len(dst)
			dst = appendID(dst, record)
			if !isPlainID(dst[start:]) {
				dst = appendEscapedID(dst[:start], string(dst[start:]))
			}
			dst = append(dst, '\t')
		}
		return append(appendSimilarity(dst, similarity), '\n')
	})
}

func isPlainID(id []byte) bool {
	for i := 0; i < len(id); i++ {
		if c := id[i]; c >= '0' && c <= '9' {
			continue
		}
		r, size := utf8.DecodeRune(id[i:])
		if r == '\\' || r == '"' && i == 0 || isUnprintable(r, size) {
			return false
		}
		i += size - 1
	}
	return true
}

func appendEscapedID(dst []byte, id string) []byte {
	id, quoted := strings.CutPrefix(id, `"`)
	if quoted {
		dst = append(dst, `\x22`...)
	}
	for part := range strings.SplitSeq(id, `\`) {
		dst = append(appendPrintable(dst, part), `\\`...)
	}
	return dst[:len(dst)-len(`\\`)]
}
