//go:build linux

package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Most rivals share their work out by file, so they get a folder of several.
const shardCount = 8

// writeShards spreads a corpus such as en-docs, zh-planted or zh-100000 over JSON Lines files. Ids count from 1.
func writeShards(folder, name string) error {
	texts, err := textsOf(name)
	if err != nil {
		return err
	}
	records := make([]record, len(texts))
	for i, text := range texts {
		records[i] = record{int64(i + 1), text}
	}
	return writeFolder(folder, slices.Collect(slices.Chunk(records, (len(records)+shardCount-1)/shardCount))...)
}

func textsOf(name string) ([]string, error) {
	switch language, variant, _ := strings.Cut(name, "-"); variant {
	case "docs":
		return stories(language)
	case "planted":
		return plantedDocuments(language)
	}
	return linesOf(name)
}

// writeFolder saves each list of rows as a JSON Lines file.
func writeFolder[T any](folder string, files ...[]T) error {
	err := os.MkdirAll(folder, 0o777)
	for i, rows := range files {
		path := filepath.Join(folder, fmt.Sprintf("part-%d.jsonl", i))
		err = errors.Join(err, writeSynced(path, func(w io.Writer) error { return writeRows(w, rows) }))
	}
	return err
}

// filesOf returns a file itself, or those in a folder.
func filesOf(path string) []string {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(path, entry.Name()))
	}
	return paths
}

// readRows reads a JSON Lines file, or those in a folder. They may be packed by gzip.
func readRows[T any](path string) (rows []T, _ error) {
	for _, name := range filesOf(path) {
		if !strings.Contains(filepath.Base(name), ".jsonl") {
			continue
		}
		more, err := readFileRows[T](name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func readFileRows[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var lines io.Reader = bufio.NewReader(file)
	if filepath.Ext(path) == ".gz" {
		lines, err = gzip.NewReader(lines)
		if err != nil {
			return nil, err
		}
	}
	return decodeRows[T](lines)
}

func decodeRows[T any](lines io.Reader) (rows []T, _ error) {
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var row T
		if err := decoder.Decode(&row); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// A passage is a record of any JSON Lines file that has its text under the usual name.
type passage struct{ Text string }

func (p passage) String() string { return p.Text }

func stringsOf[T fmt.Stringer](rows []T) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row.String()
	}
	return texts
}

func readTexts[T fmt.Stringer](path string) ([]string, error) {
	rows, err := readRows[T](path)
	return stringsOf(rows), err
}
