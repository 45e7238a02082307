package report

import (
	"context"
	"fmt"
	"io"
	"strconv"
)

// A table is a kind of file with rows of the type R. Every format goes by its columns.
type table[R any] struct {
	sheet   string // in a workbook
	what    string // as a message calls it
	columns []column[R]
}

// A column has either a text, or a number that it appends if there is one.
type column[R any] struct {
	name    string
	width   int      // in a workbook
	choices []string // for a workbook's drop-down list
	text    func(r *R) string
	list    func(r *R) []string // takes the place of the text in JSON
	number  func(dst []byte, r *R) []byte
	isWhole bool // the number has no decimals
}

func wholeColumn[R any](name string, of func(*R) int64) column[R] {
	number := func(dst []byte, r *R) []byte { return strconv.AppendInt(dst, of(r), 10) }
	return column[R]{name: name, width: 16, isWhole: true, number: number}
}

func (t *table[R]) write(
	ctx context.Context, w io.Writer, f Format, threads int, rows Rows, row func(worker, i int) R,
) error {
	// The columns take a pointer, which would have each row allocated anew.
	latest := make([]*R, threads)
	rowAt := func(worker, i int) *R {
		if latest[worker] == nil {
			latest[worker] = new(R)
		}
		*latest[worker] = row(worker, i)
		return latest[worker]
	}
	var (
		header    string
		appendRow func(dst []byte, r *R) []byte
	)
	switch f {
	case CSV:
		header = t.header(comma)
		appendRow = func(dst []byte, r *R) []byte { return t.appendDelimited(dst, comma, r) }
	case TSV:
		header = t.header(tab)
		appendRow = func(dst []byte, r *R) []byte { return t.appendDelimited(dst, tab, r) }
	case JSONL:
		appendRow = t.appendJSON
	case XLSX:
		return t.writeWorkbook(ctx, w, threads, rows, rowAt)
	default:
		return fmt.Errorf("unknown report format %q", f)
	}
	return WriteLines(ctx, w, threads, rows, header, func(dst []byte, worker, i int) []byte {
		return appendRow(dst, rowAt(worker, i))
	})
}
