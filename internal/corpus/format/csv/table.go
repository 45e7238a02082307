package csv

import (
	"bufio"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/source"
)

// command matches what a spreadsheet would run. It spares -1 and -2x, which programs have to read as they are.
var command = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:=.|(?s:[-+@].*(?:[A-Za-z]{2}[A-Za-z0-9.]*\(|\|.*!)))`)
})

// guarded puts an apostrophe before a value that a spreadsheet would run.
func guarded(value string) string {
	if value != "" && strings.IndexByte("=-+@ \t\r\n", value[0]) >= 0 && command().MatchString(value) {
		return "'" + value
	}
	return value
}

func tableWriter(separator byte) func(io.Writer, format.Table) error {
	return func(w io.Writer, t format.Table) error {
		out := bufio.NewWriterSize(w, batch.TargetBytes)
		var line []byte
		writeRow := func(values []string) error {
			for k, value := range values {
				values[k] = guarded(value)
			}
			line = format.AppendCells(line[:0], separator, values)
			if len(values) == 1 && strings.ContainsAny(values[0], csvSeparators) { // lest it pass for a separator
				line = format.AppendQuoted(line[:1], values[0])
			}
			if !slices.ContainsFunc(values, func(value string) bool { return !source.Blank([]byte(value)) }) {
				line = format.AppendQuoted(line[:1], values[0]) // lest it pass for an empty row
				line = format.AppendCells(line, separator, values[1:])
			}
			line = append(line, '\n')
			_, err := out.Write(line[1:])
			return err
		}
		if t.IsFromExcel {
			_, _ = out.WriteString(source.ByteOrderMark) // Flush repeats an error
		}
		values := append([]string(nil), t.Names...)
		if err := writeRow(values); err != nil {
			return err
		}
		err := t.Each(func(row []batch.Cell) error {
			for k, cell := range row {
				values[k] = source.View(format.PlainText(cell))
			}
			return writeRow(values)
		})
		if err != nil {
			return err
		}
		return out.Flush()
	}
}
