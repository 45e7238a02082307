package report

import (
	"encoding/binary"
	"strings"
)

// separator tells CSV from TSV. Both are quoted as in RFC 4180, which is how
// spreadsheets read them. (encoding/csv cannot append to a piece, and takes
// several times as long.)
type separator byte

const (
	comma separator = ','
	tab   separator = '\t'
)

// Without a byte order mark, Excel reads UTF-8 in the local code page.
const byteOrderMark = "\ufeff"

func (t *table[R]) header(sep separator) string {
	var names []string
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	return byteOrderMark + strings.Join(names, string(rune(sep))) + "\n"
}

func (t *table[R]) appendDelimited(dst []byte, sep separator, r *R) []byte {
	for k := range t.columns {
		c := &t.columns[k]
		if c.number != nil {
			dst = c.number(dst, r)
		} else if text := c.text(r); text != "" {
			dst = sep.appendCell(dst, text)
		}
		dst = append(dst, byte(sep))
	}
	dst[len(dst)-1] = '\n'
	return dst
}

func (sep separator) appendCell(dst []byte, text string) []byte {
	quoted := sep.needsQuotes(text)
	if quoted {
		dst = append(dst, '"')
	}
	if looksLikeFormula(text) {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	for part := range strings.SplitAfterSeq(text, `"`) {
		dst = append(dst, part...)
		dst = append(dst, '"') // doubles a quote, or after the last part closes the cell
	}
	return dst
}

func (sep separator) needsQuotes(text string) bool {
	special := uint64(1<<'"' | 1<<'\n' | 1<<'\r' | 1<<sep)
	if sep == comma {
		special |= 1<<';' | 1<<'\t' // some spreadsheets split at these as well
	}
	if len(text) >= 8 && !maySplit(text) {
		return false
	}
	var found uint64
	for i := range len(text) {
		found |= special >> text[i]
	}
	return found&1 != 0
}

// maySplit looks for a control character, quote, comma or semicolon, eight bytes at a time.
func maySplit(text string) bool {
	const ones = 0x0101010101010101
	var found uint64
	for i := 0; i < len(text); i += 8 {
		x := binary.LittleEndian.Uint64([]byte(text[min(i, len(text)-8):][:8]))
		// Subtracting sets the top bit of a byte that was smaller.
		found |= ((x - ' '*ones) | (x ^ '"'*ones - ones) | (x ^ ','*ones - ones) | (x ^ ';'*ones - ones)) &^ x
	}
	return found&(0x80*ones) != 0
}

// looksLikeFormula reports whether text needs an apostrophe in front, lest a
// spreadsheet evaluate it. It looks past apostrophes too, so that a reader can
// undo the guard: drop the first byte of any cell for which this is true.
func looksLikeFormula(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '=', '+', '-', '@':
			return true
		case '\'', ' ', '\t', '\r', '\n':
		default:
			return false
		}
	}
	return false
}
