// Package workbook is the format xlsx. It picks a sheet and makes records of its rows.
// The package xlsx reads and edits the file itself.
package workbook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Format is one sheet of an Excel workbook, or all of them.
var Format = &format.Format{
	Kind:       source.Kind{Name: "xlsx", HasColumns: true},
	Extensions: []string{".xlsx", ".xlsm"},
	HasSheets:  true,
	Read:       read,
	Write:      write,
	WriteTable: writeTable,
	Estimate:   estimate,
}

// A sheet is the one that is read from a workbook.
type sheet struct {
	*xlsx.Grid
	name       string
	header     int // its row, or 0
	isOneOfAll bool
	first      int            // its first record, counted in the file
	batches    []*batch.Batch // of its records
}

// workbookBytes is about the most that reading or writing a workbook holds: the
// file, and several copies of its XML.
func workbookBytes(packed int, unpacked int64) int64 {
	const copies = 5
	return int64(packed) + copies*unpacked
}

// unpackedSize is 0 for a workbook that is damaged or too large. Opening it says what is wrong.
func unpackedSize(f *source.File) int64 {
	size, err := xlsx.UnpackedSize(f.Reader(), int64(f.Length))
	if err != nil || size > source.UnpackedLimit(f.Length) {
		return 0
	}
	return size
}

func estimate(_ context.Context, f *source.File) (unpacked, needs int64) {
	unpacked = unpackedSize(f)
	if unpacked == 0 {
		return int64(f.Length), 0
	}
	return unpacked, workbookBytes(f.Length, unpacked)
}

func read(ctx context.Context, f *batch.File, opts reading.Options) error {
	unpacked := unpackedSize(f.File)
	f.WriteBytes = workbookBytes(f.Length, unpacked)
	if err := f.CheckRoom(f.WriteBytes); err != nil {
		return err
	}
	if err := f.ReadIntoMemory(); err != nil {
		return err
	}
	if bytes.HasPrefix(f.Data, []byte("\xd0\xcf\x11\xe0")) {
		return fmt.Errorf("cannot read %s: it has a password or is in the old .xls format; "+
			"save it as .xlsx without one", f.Name())
	}
	book, err := xlsx.Open(f.Data, source.UnpackedLimit(len(f.Data)))
	if errors.Is(err, xlsx.ErrTooLarge) {
		err = source.ErrUnpacked
	}
	if err != nil {
		return f.Damaged(err)
	}
	isNamedAll := func(s xlsx.Sheet) bool { return strings.EqualFold(s.Name, reading.AllSheets) }
	if strings.EqualFold(opts.Sheet, reading.AllSheets) && !slices.ContainsFunc(book.Sheets, isNamedAll) {
		f.ParsedBytes = int(unpacked)
		return readAll(ctx, f, book, opts)
	}
	sheets, err := candidates(f, book.Sheets, opts.Sheet)
	if err != nil {
		return err
	}
	// The first sheet with data is the one, unless it is only a cover: it has no
	// header that can be told, and a later one has the names asked for, or
	// well-known ones and more rows.
	var (
		chosen *sheet
		name   string
		rows   []xlsx.Row
	)
	for _, candidate := range sheets {
		grid, err := book.Read(ctx, candidate, opts.Threads)
		if err != nil {
			return f.Damaged(err)
		}
		found := grid.TakeValues()
		headed := sampleOf(found).NamedHeader(opts) >= 0
		outranksCover := headed && !candidate.Hidden && (len(found) >= len(rows) || len(column.AskedNames(opts)) > 0)
		if chosen == nil || len(rows) == 0 && len(found) > 0 || outranksCover {
			chosen, name, rows = &sheet{Grid: grid}, candidate.Name, found
			f.Parsed, f.ParsedBytes, f.Width = []*sheet{chosen}, int(unpacked), grid.Width
		}
		if chosen.Grid == grid && len(rows) > 0 && (headed || column.IsHeaderless(opts)) {
			break
		}
	}
	if opts.WholeRows {
		f.OtherSheets = sheetNames(othersWithData(ctx, book, name, opts.Threads))
	}
	if len(rows) == 0 {
		return nil
	}
	if opts.EveryField && len(sheets) > 1 && len(othersWithData(ctx, book, name, opts.Threads)) > 0 {
		return option.Errorf("%s has data in several sheets, and all but one would stay unsearched; "+
			"give %s all, or name one of %s", f.Name(), option.Sheet, sheetNames(sheets))
	}
	calendar, err := book.Calendar()
	if err != nil {
		return f.Damaged(err)
	}
	chosen.name = name
	err = readRows(f, chosen, rows, calendar, opts)
	if len(sheets) > 1 {
		choices := fmt.Sprintf("the sheet %s; %s picks one of %s, or all",
			show.Quote(name), opts.Flag(option.Sheet), sheetNames(book.Sheets))
		if err != nil {
			return fmt.Errorf("%w\nThis is in %s", err, choices)
		}
		f.AddNote("reading %s", choices)
	}
	return err
}

// othersWithData takes a sheet that cannot be read to have some.
func othersWithData(ctx context.Context, book *xlsx.Workbook, chosen string, threads int) []xlsx.Sheet {
	return slices.DeleteFunc(slices.Clone(book.Sheets), func(s xlsx.Sheet) bool {
		if s.Name == chosen {
			return true
		}
		grid, err := book.Read(ctx, s, threads)
		return err == nil && len(grid.TakeValues()) == 0
	})
}

// candidates returns the sheet asked for, or else all, the hidden ones last.
func candidates(f *batch.File, sheets []xlsx.Sheet, want string) ([]xlsx.Sheet, error) {
	var visible, hidden []xlsx.Sheet
	for _, sheet := range sheets {
		switch {
		case strings.EqualFold(sheet.Name, want):
			return []xlsx.Sheet{sheet}, nil
		case sheet.Hidden:
			hidden = append(hidden, sheet)
		default:
			visible = append(visible, sheet)
		}
	}
	if want == "" {
		return append(visible, hidden...), nil
	}
	if i, ok := column.Position(want); ok && i < len(sheets) {
		return sheets[i : i+1], nil
	}
	return nil, option.Errorf("%s has no sheet %s; it has %s", f.Name(), show.Quote(want), sheetNames(sheets))
}

func sheetNames(sheets []xlsx.Sheet) string {
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = show.Quote(sheet.Name)
	}
	return show.Some(names, 12)
}
