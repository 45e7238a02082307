//go:build linux

package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/neardup/neardup/internal/memory"
	"github.com/neardup/neardup/internal/shared"
	"github.com/neardup/neardup/internal/synthetic"
)

type row struct {
	ID   int64  `json:"id" parquet:"id"`
	Text string `json:"text" parquet:"text"`
}

// prepare makes an input, unless an earlier run has.
func prepare(folder, name string) error {
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	// A child's peak memory starts from its parent's.
	defer memory.ResetPeak()
	defer debug.FreeOSMemory()

	var file bytes.Buffer
	if data, err := shared.Read("corpora/" + name + ".gz"); err == nil {
		file.Write(data)
	} else if lines, err := linesOf(strings.TrimSuffix(name, filepath.Ext(name))); err != nil {
		return err
	} else if err := write(&file, filepath.Ext(name), lines); err != nil {
		return err
	}
	if err := os.WriteFile(path+".part", file.Bytes(), 0o666); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}

func linesOf(name string) ([]string, error) {
	variant, real := strings.CutPrefix(name, "zh-")
	if family := synthetic.Family(name); family == synthetic.Copies {
		return family.Lines(1_000_000), nil
	} else if !real {
		return family.Lines(200_000), nil
	}
	lines, err := shared.Lines("corpora/" + unitInput + ".gz")
	if variant != "questions" {
		rand.New(rand.NewPCG(1, 0)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	}
	if n, notANumber := strconv.Atoi(variant); notANumber == nil {
		lines = lines[:min(n, len(lines))]
	}
	return lines, err
}

// write saves the lines as a table of ids and texts, or as plain text.
func write(w io.Writer, extension string, lines []string) (err error) {
	rows, cells := make([]row, len(lines)), [][]string{{"id", "text"}}
	for i, line := range lines {
		rows[i], cells = row{int64(i + 1), line}, append(cells, []string{strconv.Itoa(i + 1), line})
	}
	switch extension {
	case ".csv":
		return csv.NewWriter(w).WriteAll(cells)
	case ".jsonl":
		for _, r := range rows {
			err = errors.Join(err, json.NewEncoder(w).Encode(r))
		}
		return err
	case ".parquet":
		return parquet.Write(w, rows, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<17))
	case ".xlsx":
		book := excelize.NewFile()
		for i := range cells {
			err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells[i]))
		}
		return errors.Join(err, book.Write(w))
	}
	_, err = io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
