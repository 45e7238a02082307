// Package content holds what a record says besides its compared text: its answer,
// its picture, and every other column that is not bookkeeping. A record is dropped
// only for one that has all of its content.
package content

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/base/jsonl"
)

// Cells is the filled content cells of one record, each with its column's name.
// The zero value has none.
type Cells string

// end follows each name and each value. UTF-8 never has this byte.
const end = "\xff"

// LongestValue is the most bytes of a value that are compared as text. A longer
// one, like one that is no text, is compared byte for byte, through its digest.
const LongestValue = 64 << 10

// Append adds a cell to the bytes of some Cells, unless its value is blank.
func Append(cells []byte, name string, value []byte) []byte {
	if len(bytes.TrimSpace(value)) == 0 {
		return cells
	}
	cells = append(cells, name...)
	cells = append(cells, end...)
	if len(value) > LongestValue || !utf8.Valid(value) {
		cells = AppendDigest(cells, value)
	} else {
		cells = append(cells, value...)
	}
	return append(cells, end...)
}

// AppendDigest appends a short text that stands for a value.
func AppendDigest(dst, value []byte) []byte {
	sum := sha256.Sum256(value)
	return fmt.Appendf(dst, "[%d bytes, SHA-256 %x]", len(value), sum[:16])
}

// Of makes Cells of values by column, in the order of the names.
func Of(values map[string]string) Cells {
	var cells []byte
	for _, name := range slices.Sorted(maps.Keys(values)) {
		cells = Append(cells, strings.ToValidUTF8(name, "\ufffd"), []byte(values[name]))
	}
	return Cells(cells)
}

// All yields the name and the value of each cell.
func (c Cells) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := string(c); rest != ""; {
			var name, value string
			name, rest, _ = strings.Cut(rest, end)
			value, rest, _ = strings.Cut(rest, end)
			if !yield(name, value) {
				return
			}
		}
	}
}

// Sorted returns the cells in the order of their names, as a stored file has them.
func (c Cells) Sorted() Cells {
	if strings.Count(string(c), end) <= 2 {
		return c
	}
	return Of(maps.Collect(c.All()))
}

// AppendJSON appends an object with a string for each cell.
func (c Cells) AppendJSON(dst []byte) []byte {
	dst = append(dst, '{')
	for name, value := range c.All() {
		if dst[len(dst)-1] != '{' {
			dst = append(dst, ',')
		}
		dst = jsonl.AppendString(dst, name)
		dst = jsonl.AppendString(append(dst, ':'), value)
	}
	return append(dst, '}')
}

// MarshalJSON gives what AppendJSON does.
func (c Cells) MarshalJSON() ([]byte, error) { return c.AppendJSON(nil), nil }

// UnmarshalJSON reads what MarshalJSON gives.
func (c *Cells) UnmarshalJSON(data []byte) error {
	var values map[string]string
	err := json.Unmarshal(data, &values)
	*c = Of(values)
	return err
}
