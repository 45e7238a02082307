package xlsx

import (
	"strconv"
	"strings"
)

// The size of a sheet.
const (
	lastRow    = 1 << 20
	lastColumn = 1 << 14
)

// An address is a cell's, as in $B7.
type address struct {
	letters string // with any $ signs
	row     int
}

func parseAddress(s string) (a address, ok bool) {
	a.letters = strings.TrimRight(s, "0123456789")
	name := strings.TrimPrefix(strings.TrimSuffix(a.letters, "$"), "$")
	if name == "" || len(name) > 3 || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return a, false
	}
	row, err := strconv.Atoi(s[len(a.letters):])
	return address{a.letters, row}, err == nil && row > 0
}

func (a address) column() (n int) {
	for _, letter := range strings.Trim(a.letters, "$") {
		n = n*26 + int(letter-'A') + 1
	}
	return n - 1
}

// letters is the inverse of column.
func letters(column int) string {
	if column < 0 {
		return ""
	}
	return letters(column/26-1) + string(rune('A'+column%26))
}

func (a address) String() string { return a.letters + strconv.Itoa(a.row) }

// parseRange takes one cell for a range too.
func parseRange(s string) (top, bottom address, ok bool) {
	first, second, isRange := strings.Cut(s, ":")
	if top, ok = parseAddress(first); !ok || !isRange {
		return top, top, ok
	}
	bottom, ok = parseAddress(second)
	return top, bottom, ok
}

func isOneCell(ref string) bool {
	top, bottom, ok := parseRange(ref)
	return ok && top == bottom
}
