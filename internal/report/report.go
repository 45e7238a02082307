// Package report writes what a run found: the report of dropped and held
// records, and the list of pairs. The bytes never depend on the thread count.
package report

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/parallel"
)

// Format is a kind of report file, named by its extension.
type Format string

// The formats of a report.
const (
	CSV   Format = "csv"
	TSV   Format = "tsv"
	JSONL Format = "jsonl"
	XLSX  Format = "xlsx"
)

// Formats lists them all.
var Formats = []Format{CSV, TSV, JSONL, XLSX}

// FormatOf tells the format by the extension of path, in any letter case.
func FormatOf(path string) (Format, error) {
	if f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); slices.Contains(Formats, f) {
		return f, nil
	}
	return "", fmt.Errorf("cannot tell the format of %s: end its name in .csv, .tsv, .jsonl or .xlsx", path)
}

// Rows says how many rows there are, and gets them ready stretch by stretch.
type Rows struct {
	Count int
	// Load, unless nil, makes the rows from one on available, in place of those
	// before, and returns where they end.
	Load func(from int) (to int, err error)
}

// Write renders the rows on all threads. It calls row once for each i,
// concurrently, with worker below threads, and is done with the row's strings
// before that worker's next call.
func Write(ctx context.Context, w io.Writer, f Format, threads int, rows Rows, row func(worker, i int) Row) error {
	return reportTable.write(ctx, w, f, threads, rows, row)
}

// A piece is a few hundred kilobytes: worth a system call, and still in cache.
const (
	reportRowsPerPiece = 2048
	pairsPerPiece      = 1024
)

// LineAppender appends line i, on behalf of a worker.
type LineAppender func(dst []byte, worker, i int) []byte

// WriteLines writes the header, even if there are no rows, and then a line for each
// of a report's rows, in order. It calls appendLine as Write calls row.
func WriteLines(
	ctx context.Context, w io.Writer, threads int, rows Rows, header string, appendLine LineAppender,
) error {
	return writeLines(ctx, w, threads, rows, reportRowsPerPiece, header, appendLine)
}

func writeLines(
	ctx context.Context, w io.Writer, threads int, rows Rows, perPiece int, header string, appendLine LineAppender,
) (err error) {
	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	for from, to := 0, rows.Count; from < rows.Count && err == nil; from = to {
		if rows.Load != nil {
			to, err = rows.Load(from)
			if err != nil {
				return err
			}
		}
		size := min(perPiece, (to-from)/(4*threads)+1)
		pieces := (to - from + size - 1) / size
		err = parallel.Write(ctx, threads, pieces, w, func(worker, piece int, buf []byte) ([]byte, error) {
			for i := from + piece*size; i < min(to, from+(piece+1)*size); i++ {
				buf = appendLine(buf, worker, i)
			}
			return buf, nil
		})
	}
	return err
}
