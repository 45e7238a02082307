package corpus

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/blocks"
	"github.com/neardup/neardup/internal/corpus/format/csv"
	"github.com/neardup/neardup/internal/corpus/format/document"
	"github.com/neardup/neardup/internal/corpus/format/json"
	"github.com/neardup/neardup/internal/corpus/format/lines"
	"github.com/neardup/neardup/internal/corpus/format/parquet"
	"github.com/neardup/neardup/internal/corpus/format/workbook"
	"github.com/neardup/neardup/internal/corpus/source"
)

// formats has a line for each format, in the order in which the help lists them.
var formats = []*format.Format{
	lines.Format,
	blocks.Format,
	csv.Format,
	csv.TSVFormat,
	json.LinesFormat,
	json.Format,
	parquet.Format,
	workbook.Format,
	document.Format,
}

// Formats lists the values of Options.Format.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Kind.Name
	}
	return names
}

// formatNamed also takes an extension for a name, as in --format txt.
func formatNamed(name string) *format.Format {
	name = strings.ToLower(name)
	for _, f := range formats {
		if f.Kind.Name == name || slices.Contains(f.Extensions, "."+name) {
			return f
		}
	}
	return nil
}

// extension returns the path's extension under any compression or codec, in lower
// case and without the dot.
func extension(path string) string {
	path = strings.ToLower(path)
	last := filepath.Ext(path)
	before := strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(path, last)), ".")
	named := formatNamed(before)
	if source.CompressionOf(path) != nil || named != nil && slices.Contains(named.Codecs, last) {
		return before
	}
	return strings.TrimPrefix(last, ".")
}

// formatOf returns nil for an extension that names no format.
func formatOf(path string) *format.Format {
	if source.IsWord(path) { // whose contents are its text
		return lines.Format
	}
	if f := formatNamed(extension(path)); f != nil && f.Extensions != nil {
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
	case "doc", "docm", "wps", "odt", "rtf":
		return "save it as .docx or plain text"
	case "docx", "pdf": // a .docx is read, but not written
		return "save it as plain text"
	case "zip", "tar", "tgz", "7z", "rar", "bz2", "xz", "lz4":
		return "of archives, only .gz and .zst of a single file are known"
	case "arrow", "feather", "orc", "avro", "db", "sqlite":
		return "export it as .parquet or .csv"
	}
	return ""
}
