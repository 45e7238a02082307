package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/xlsx"
)

// xlsxFormat is one sheet of an Excel workbook.
var xlsxFormat = &format{
	kind:       kind{name: "xlsx", hasColumns: true},
	extensions: []string{".xlsx", ".xlsm"},
	hasSheets:  true,
	read:       readXLSX,
	write:      writeXLSX,
	estimate:   estimateXLSX,
}

// A sheet is the one that is read from a workbook.
type sheet struct {
	*xlsx.Grid
	header int // its row, or 0
}

// workbookBytes is about the most that reading or writing a workbook holds.
func workbookBytes(packed int, unpacked int64) int64 { return int64(packed) + 5*unpacked }

func estimateXLSX(_ context.Context, f *sourceFile) (unpacked, needs int64) {
	size, err := xlsx.UnpackedSize(f.reader(), int64(f.length))
	if err != nil || size > unpackedLimit(f.length) {
		return int64(f.length), 0
	}
	return size, workbookBytes(f.length, size)
}

func readXLSX(ctx context.Context, f *file, opts Options) error {
	unpacked, err := xlsx.UnpackedSize(f.reader(), int64(f.length))
	if err != nil || unpacked > unpackedLimit(f.length) { // opening it says what is wrong
		unpacked = 0
	}
	f.WriteBytes = workbookBytes(f.length, unpacked)
	if err := f.checkRoom(f.WriteBytes); err != nil {
		return err
	}
	if err := f.readIntoMemory(); err != nil {
		return err
	}
	if bytes.HasPrefix(f.data, []byte("\xd0\xcf\x11\xe0")) {
		return fmt.Errorf("cannot read %s: it has a password or is in the old .xls format; save it as .xlsx without one", f.name())
	}
	book, err := xlsx.Open(f.data, unpackedLimit(len(f.data)))
	if errors.Is(err, xlsx.ErrTooLarge) {
		err = errUnpacked
	}
	if err != nil {
		return f.damaged(err)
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
			return f.damaged(err)
		}
		found := grid.TakeValues()
		headed := sampleOf(found).namedHeader(opts) >= 0
		outranksCover := headed && !candidate.Hidden && (len(found) >= len(rows) || len(askedNames(opts)) > 0)
		if chosen == nil || len(rows) == 0 && len(found) > 0 || outranksCover {
			chosen, name, rows = &sheet{Grid: grid}, candidate.Name, found
			f.parsed, f.parsedBytes, f.Width = chosen, int(unpacked), grid.Width
		}
		if chosen.Grid == grid && len(rows) > 0 && (headed || isHeaderless(opts)) {
			break
		}
	}
	if len(rows) == 0 {
		return nil
	}
	var calendar xlsx.Calendar
	if opts.Rank != "" {
		if calendar, err = book.Calendar(); err != nil {
			return f.damaged(err)
		}
	}
	err = readRows(f, rows, calendar, opts)
	if len(sheets) > 1 {
		choices := fmt.Sprintf("the sheet %s; %s picks one of %s",
			quote(name), opts.flag(option.Sheet), sheetNames(book.Sheets))
		if err != nil {
			return fmt.Errorf("%w\nThis is in %s", err, choices)
		}
		f.addNote("reading %s", choices)
	}
	return err
}

// candidates returns the sheet asked for, or else all, the hidden ones last.
func candidates(f *file, sheets []xlsx.Sheet, want string) ([]xlsx.Sheet, error) {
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
	if i, ok := position(want); ok && i < len(sheets) {
		return sheets[i : i+1], nil
	}
	return nil, option.Errorf("%s has no sheet %s; it has %s", f.name(), quote(want), sheetNames(sheets))
}

func sheetNames(sheets []xlsx.Sheet) string {
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = quote(sheet.Name)
	}
	return some(names, 12)
}
