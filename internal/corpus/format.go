package corpus

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// A format turns a file's bytes into batches of records, and writes the kept
// records of some such files back.
type format struct {
	name       string
	extensions []string
	traits     traits
	read       func(ctx context.Context, f *file, opts Options) error
	write      func(ctx context.Context, out output) error
}

type traits uint8

const (
	isText     traits = 1 << iota // has a character encoding
	hasLines                      // a line is at most one record, and so has its limit
	hasColumns                    // heeds --text and --id
	hasSheets                     // heeds --sheet
	joins                         // several inputs can go into one output
)

func (f *format) has(t traits) bool { return f.traits&t != 0 }

const documentFormat = "document"

var formats = []format{
	{"text", []string{".txt", ".text"}, isText | hasLines | joins, readText, writeText},
	{blocksFormat, nil, isText | hasLines | joins, readBlocks, writeText},
	{"csv", []string{".csv"}, isText | hasLines | hasColumns | joins, readCSV, writeTable},
	{"tsv", []string{".tsv", ".tab"}, isText | hasLines | hasColumns | joins, readTSV, writeTable},
	{"jsonl", []string{".jsonl", ".ndjson"}, isText | hasLines | hasColumns | joins, readJSON, writeJSON},
	{"json", []string{".json"}, isText | hasColumns | joins, readJSON, writeJSON},
	{"parquet", []string{".parquet", ".pq"}, hasColumns | joins, readParquet, writeParquet},
	{"xlsx", []string{".xlsx", ".xlsm"}, hasColumns | hasSheets, readXLSX, writeXLSX},
	{documentFormat, nil, isText | hasLines, readDocument, writeDocument},
}

// Formats lists the values of Options.Format.
func Formats() []string {
	names := make([]string, len(formats))
	for i := range formats {
		names[i] = formats[i].name
	}
	return names
}

// formatNamed also takes an extension for a name, as in --format txt.
func formatNamed(name string) *format {
	name = strings.ToLower(name)
	for i := range formats {
		if f := &formats[i]; f.name == name || slices.Contains(f.extensions, "."+name) {
			return f
		}
	}
	return nil
}

// extension returns the path's extension under any compression, in lower case
// and without the dot.
func extension(path string) string {
	if compressionOf(path) != nil {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// formatOf returns nil for an extension that names no format.
func formatOf(path string) *format {
	if f := formatNamed(extension(path)); f != nil && f.extensions != nil {
		return f
	}
	return nil
}

// unsupported gives the remedy for a file that would be misread as text, or
// would mislead as the name of an output.
func unsupported(path string) (remedy string) {
	switch extension(path) {
	case "xls", "xlsb", "ods", "numbers", "et":
		return "save it as .xlsx or .csv"
	case "doc", "docx", "odt", "rtf", "pdf":
		return "save it as plain text"
	case "zip", "tar", "tgz", "7z", "rar", "bz2", "xz", "lz4":
		return "of archives, only .gz and .zst of a single file are known"
	case "arrow", "feather", "orc", "avro", "db", "sqlite":
		return "export it as .parquet or .csv"
	}
	return ""
}
