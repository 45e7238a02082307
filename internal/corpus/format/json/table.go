package json

import (
	"bufio"
	"bytes"
	"io"

	"github.com/neardup/neardup/internal/base/jsonl"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/source"
)

func writeLinesTable(w io.Writer, t format.Table) error {
	if t.Rows == 0 {
		return nil
	}
	return writeTable(w, t, "", "\n", "\n")
}

func writeListTable(w io.Writer, t format.Table) error {
	return writeTable(w, t, "[\n", ",\n", "\n]\n")
}

func writeTable(w io.Writer, t format.Table, start, between, end string) error {
	out := bufio.NewWriterSize(w, batch.TargetBytes)
	_, _ = out.WriteString(start) // Flush repeats an error
	var line []byte
	before := ""
	err := t.Each(func(row []batch.Cell) error {
		line = appendObject(append(line[:0], before...), t.Names, row)
		before = between
		_, err := out.Write(line)
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString(end)
	return out.Flush()
}

// appendObject leaves out the columns that a record lacks.
func appendObject(dst []byte, names []string, row []batch.Cell) []byte {
	dst = append(dst, '{')
	first := len(dst)
	for k, cell := range row {
		if cell.Value == nil {
			continue
		}
		if len(dst) > first {
			dst = append(dst, ',')
		}
		dst = append(jsonl.AppendString(dst, names[k]), ':')
		if !cell.IsJSON {
			dst = jsonl.AppendString(dst, source.View(cell.Value))
			continue
		}
		for line := range bytes.Lines(cell.Value) { // a line break can only be space between tokens
			dst = append(dst, bytes.Trim(line, jsonSpace)...)
		}
	}
	return append(dst, '}')
}
