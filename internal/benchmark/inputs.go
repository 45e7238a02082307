//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/journal"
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

	if filepath.Ext(name) == ".decisions" {
		return writeDecisions(path, 100_000)
	}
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

// linesOf knows the families, zh-questions, zh-shuffled, and for any count
// zh-COUNT, a random part of the questions, and new-COUNT, spliced ones.
func linesOf(name string) ([]string, error) {
	source, variant, _ := strings.Cut(name, "-")
	if family := synthetic.Family(name); family == synthetic.Copies {
		return family.Lines(1_000_000), nil
	} else if source != "zh" && source != "new" {
		return family.Lines(200_000), nil
	}
	lines, err := shared.Lines("corpora/" + unitInput + ".gz")
	if err != nil || variant == "questions" {
		return lines, err
	}
	random := rand.New(rand.NewPCG(1, 0))
	random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	n, _ := strconv.Atoi(variant)
	if source == "zh" {
		return lines[:cmp.Or(n, len(lines))], nil
	}
	// Halves of real questions keep the skew of their vocabulary.
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	spliced := make([]string, n)
	for i := range spliced {
		a, b := []rune(lines[random.IntN(len(lines))]), []rune(lines[random.IntN(len(lines))])
		spliced[i] = string(a[:(len(a)+1)/2]) + string(b[len(b)/2:])
	}
	return spliced, nil
}

// writeDecisions judges n real pairs, a few by their difference.
func writeDecisions(path string, n int) error {
	lines, err := linesOf("zh-questions")
	if err != nil {
		return err
	}
	result, err := engine.Dedup(context.Background(), engine.Slice(lines), engine.Options{Threshold: 0.5})
	if err != nil {
		return err
	}
	var decisions []engine.Decision
	for i, f := range result.Findings {
		if !f.Dropped && len(decisions) < n {
			d := engine.Decision{A: lines[f.Match], B: lines[f.Record], Judgement: engine.JudgedSame, Keep: engine.KeepA, ByDifference: i%500 == 0}
			if i%3 == 0 {
				d.Judgement, d.Keep = engine.JudgedDifferent, ""
			}
			decisions = append(decisions, d)
		}
	}
	return journal.Append(path, decisions...)
}

// write saves the lines as a table of ids and texts, or as plain text.
func write(w io.Writer, extension string, lines []string) (err error) {
	if extension == ".txt" {
		_, err = io.WriteString(w, strings.Join(lines, "\n")+"\n")
		return err
	}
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
	return fmt.Errorf("cannot make a %s file", extension)
}
