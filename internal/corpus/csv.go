package corpus

import (
	"context"
	"encoding/gob"
	"slices"
	"strings"
)

// csvFormat prefers commas, where the file leaves its separator in doubt.
var csvFormat = &format{
	kind:       kind{name: "csv", isText: true, hasLines: true, hasColumns: true},
	extensions: []string{".csv"},
	joins:      true,
	read:       readCSV,
	write:      writeTable,
}

// tsvFormat prefers tabs.
var tsvFormat = &format{
	kind:       kind{name: "tsv", isText: true, hasLines: true, hasColumns: true},
	extensions: []string{".tsv", ".tab"},
	joins:      true,
	read:       readTSV,
	write:      writeTable,
}

const csvSeparators = ",\t;|"

func readCSV(ctx context.Context, f *file, opts Options) error {
	return readTable(ctx, f, opts, csvSeparators)
}

func readTSV(ctx context.Context, f *file, opts Options) error {
	return readTable(ctx, f, opts, "\t,;|")
}

func readTable(ctx context.Context, f *file, opts Options, separators string) error {
	d, err := findDialect(f, separators, opts)
	if err != nil {
		return err
	}
	t := &table{file: f, opts: opts, syntax: syntax{Separator: d.separator, Tabs: d.tabs}}
	t.id, t.rank = -1, -1
	if len(d.sample) > 0 {
		t.layout, err = layOut(f, d.sample, d.sole(), opts)
	}
	if t.skip > 0 {
		t.HasHeader, t.Header = true, d.extents[t.skip-1]
		f.Head = skipBreak(f.data, t.Header.To)
	}
	// A row that could not be read may be the header, or the cause of the error.
	if d.fault != nil && (err != nil || len(d.sample) == 0 || d.fault.at < f.Head) {
		return d.fault
	}
	if err != nil {
		return err
	}

	switch {
	case t.skip > 0:
		header := d.sample[t.skip-1]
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
	t.Sole = t.width == 1 && slices.Max(t.all()) == 0
	t.endsBlank = t.width == d.width && slices.ContainsFunc(d.sample[t.skip:], func(row []string) bool {
		return len(row) == t.width && filled(row[len(row)-1:]) == 0
	})
	if t.width > 0 { // cells past the last column are those of a broken row
		t.plans = t.plans[:min(t.width, len(t.plans))]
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
	Header    extent
}

func init() { gob.Register(syntax{}) }

// A table is a CSV or TSV file whose layout is known.
type table struct {
	layout
	syntax
	file      *file
	opts      Options
	width     int  // the cells that a row should have; 0 if that is not known
	spaced    bool // a space follows each separator
	endsBlank bool // the last column is blank at times
}
