package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/neardup/neardup/internal/parallel"
)

const (
	sheetName    = "report"
	maxSheetRows = excelize.TotalRows - 1 // below the header
	rowsPerTask  = 64
)

// writeWorkbook makes the rows a batch at a time on all threads, and hands
// them in order to excelize, which is serial.
func writeWorkbook(ctx context.Context, w io.Writer, threads, n int, row func(worker, i int) Row) (err error) {
	if n > maxSheetRows {
		return fmt.Errorf("the report has %d rows and an xlsx sheet holds %d: write it as .csv, .tsv or .jsonl", n, maxSheetRows)
	}
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	sheet, err := startSheet(book)
	if err != nil {
		return err
	}
	var batch [reportRowsPerPiece][columnCount]any
	for first := 0; first < n; first += len(batch) {
		rows := batch[:min(len(batch), n-first)]
		err := parallel.Ranges(ctx, threads, len(rows), rowsPerTask, func(worker, from, to int) (err error) {
			for i := from; i < to && err == nil; i++ {
				rows[i], err = sheetCells(row(worker, first+i))
			}
			return err
		})
		for i := 0; i < len(rows) && err == nil; i++ {
			err = sheet.SetRow("A"+strconv.Itoa(2+first+i), rows[i][:])
		}
		if err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// startSheet sets up the columns and the frozen header.
func startSheet(book *excelize.File) (*excelize.StreamWriter, error) {
	// With the text format, a cell stays text even after someone edits it.
	text, textErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("@")})
	number, numberErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("0.000000")})
	bold, boldErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	renameErr := book.SetSheetName(book.GetSheetName(0), sheetName)
	sheet, err := book.NewStreamWriter(sheetName)
	if err := errors.Join(textErr, numberErr, boldErr, renameErr, err); err != nil {
		return nil, err
	}
	header := make([]any, columnCount)
	for column, width := range [columnCount]float64{14, 14, 10, 10, 11, 28, 60, 60, 12} {
		style := text
		if column == similarityColumn {
			style = number
		}
		header[column] = excelize.Cell{Value: columns[column], StyleID: bold}
		err = errors.Join(err, sheet.SetColWidth(column+1, column+1, width), sheet.SetColStyle(column+1, column+1, style))
	}
	frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return sheet, errors.Join(err, sheet.SetPanes(frozen), sheet.SetRow("A1", header))
}

// sheetCells copies the row. A string cell is never evaluated, so unlike in
// CSV the texts need no guard.
func sheetCells(r Row) (cells [columnCount]any, err error) {
	for column, text := range r.cells() {
		// excelize would cut the text without a word.
		if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return cells, fmt.Errorf("a value of %s is longer than the %d characters of an xlsx cell: write the report as .csv, .tsv or .jsonl",
				columns[column], excelize.TotalCellChars)
		}
		if text != "" {
			cells[column] = strings.Clone(text)
		}
	}
	cells[similarityColumn] = float64(millionths(r.Similarity)) / 1e6
	return cells, nil
}
