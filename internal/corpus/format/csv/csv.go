// Package csv is the formats CSV and TSV. It finds a file's separator and header from
// its first rows, and then parses segments of it side by side.
package csv

import (
	"context"
	"encoding/gob"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Format prefers commas, where the file leaves its separator in doubt.
var Format = &format.Format{
	Kind:       source.Kind{Name: "csv", IsText: true, HasLines: true, HasColumns: true},
	Extensions: []string{".csv"},
	Joins:      true,
	Read:       readCSV,
	WriteTable: tableWriter(','),
	Write:      write,
}

// TSVFormat prefers tabs.
var TSVFormat = &format.Format{
	Kind:       source.Kind{Name: "tsv", IsText: true, HasLines: true, HasColumns: true},
	Extensions: []string{".tsv", ".tab"},
	Joins:      true,
	Read:       readTSV,
	WriteTable: tableWriter('\t'),
	Write:      write,
}

const csvSeparators = ",\t;|"

func readCSV(ctx context.Context, f *batch.File, opts reading.Options) error {
	return readTable(ctx, f, opts, csvSeparators)
}

func readTSV(ctx context.Context, f *batch.File, opts reading.Options) error {
	return readTable(ctx, f, opts, "\t,;|")
}

func readTable(ctx context.Context, f *batch.File, opts reading.Options, separators string) error {
	d, err := findDialect(f, separators, opts)
	if err != nil {
		return err
	}
	t := &table{file: f, opts: opts, syntax: syntax{Separator: d.separator, Tabs: d.tabs}}
	t.ID, t.Weight, t.Rank = -1, -1, -1
	if len(d.sample) > 0 {
		t.Layout, err = column.FindLayout(f, d.sample, d.sole(), opts)
	}
	if t.Skip > 0 {
		t.HasHeader, t.Header = true, d.extents[t.Skip-1]
		f.Head = source.SkipBreak(f.Data, t.Header.To)
	}
	// A row that could not be read may be the header, or the cause of the error.
	if d.fault != nil && (err != nil || len(d.sample) == 0 || d.fault.At < f.Head) {
		return d.fault
	}
	if err != nil {
		return err
	}

	switch {
	case t.Skip > 0:
		header := d.sample[t.Skip-1]
		t.width, t.spaced = len(header), len(header) > 1 && strings.HasPrefix(header[1], " ")
		f.Shape = string(d.separator) + strings.TrimRight(strings.Join(header, "\n"), "\n")
	case len(d.sample) == 0:
	case d.sole():
		t.width, f.Shape = 1, string(d.separator)
	default:
		f.Shape = string(d.separator)
		if d.agree*4 >= len(d.sample)*3 {
			t.width = d.width
		}
	}
	t.Sole = t.width == 1 && slices.Max(t.All()) == 0
	t.endsBlank = t.width == d.width && slices.ContainsFunc(d.sample[t.Skip:], func(row []string) bool {
		return len(row) == t.width && column.Filled(row[len(row)-1:]) == 0
	})
	if t.width > 0 { // cells past the last column are those of a broken row
		t.Plans = t.Plans[:min(t.width, len(t.Plans))]
	}
	f.Details, f.Width = t.syntax, t.width
	return t.read(ctx)
}

// A syntax is what the writer needs to know of a table. It is the file's details.
type syntax struct {
	Separator byte
	Tabs      int  // see rowScanner
	Sole      bool // a row is one value, whatever separators it has
	HasHeader bool
	Header    batch.Extent
}

func init() { gob.Register(syntax{}) }

// A table is a CSV or TSV file whose layout is known.
type table struct {
	column.Layout
	syntax
	file      *batch.File
	opts      reading.Options
	width     int  // the cells that a row should have; 0 if that is not known
	spaced    bool // a space follows each separator
	endsBlank bool // the last column is blank at times
}
