//go:build linux

package main

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

type record struct {
	ID   int64  `json:"id" parquet:"id"`
	Text string `json:"text" parquet:"text"`
}

// encode saves the lines as plain text, or as a table of ids and texts.
func encode(w io.Writer, format string, lines []string) error {
	switch format {
	case "txt":
		_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
		return err
	case "txt.gz":
		packed := gzip.NewWriter(w)
		return errors.Join(encode(packed, "txt", lines), packed.Close())
	case "txt.zst":
		packed, err := zstd.NewWriter(w)
		if err != nil {
			return err
		}
		return errors.Join(encode(packed, "txt", lines), packed.Close())
	}
	return encodeTable(w, format, lines)
}

func encodeTable(w io.Writer, format string, lines []string) (err error) {
	records, cells := make([]record, len(lines)), [][]string{{"id", "text"}}
	for i, line := range lines {
		records[i], cells = record{int64(i + 1), line}, append(cells, []string{strconv.Itoa(i + 1), line})
	}
	switch format {
	case "csv":
		return csv.NewWriter(w).WriteAll(cells)
	case "jsonl":
		return writeRows(w, records)
	case "parquet":
		return parquet.Write(w, records, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<17))
	case "xlsx":
		book := excelize.NewFile()
		for i := range cells {
			err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells[i]))
		}
		return errors.Join(err, book.Write(w))
	}
	return fmt.Errorf("cannot make a %s file", format)
}

func writeRows[T any](w io.Writer, rows []T) (err error) {
	for _, row := range rows {
		err = errors.Join(err, json.NewEncoder(w).Encode(row))
	}
	return err
}
