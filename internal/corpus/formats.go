package corpus

import (
	"path/filepath"
	"slices"
	"strings"
)

// formats has a line for each format, in the order in which the help lists them.
var formats = []*format{
	textFormat,
	blocksFormat,
	csvFormat,
	tsvFormat,
	jsonlFormat,
	jsonFormat,
	parquetFormat,
	xlsxFormat,
	documentFormat,
}

// Formats lists the values of Options.Format.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.kind.name
	}
	return names
}

// formatNamed also takes an extension for a name, as in --format txt.
func formatNamed(name string) *format {
	name = strings.ToLower(name)
	for _, f := range formats {
		if f.kind.name == name || slices.Contains(f.extensions, "."+name) {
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
