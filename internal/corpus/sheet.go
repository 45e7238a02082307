package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/neardup/neardup/internal/corpus/xlsx"
)

// A sheet is the one that is read from a workbook.
type sheet struct {
	*xlsx.Grid
	header    int // its row, or 0
	footprint int // bytes that stay in memory
}

// workbookBytes is about the most that reading or writing a workbook holds.
func workbookBytes(packed int, unpacked int64) int64 { return int64(packed) + 5*unpacked }

func readXLSX(ctx context.Context, f *file, opts Options) error {
	unpacked, err := xlsx.UnpackedSize(f.source, int64(f.length))
	if err != nil || unpacked > unpackedLimit(f.length) { // opening it says what is wrong
		unpacked = 0
	}
	f.writeBytes = workbookBytes(f.length, unpacked)
	if err := f.keeper.afford(f, f.writeBytes); err != nil {
		return err
	}
	if err := f.holdAll(); err != nil {
		return err
	}
	if bytes.HasPrefix(f.data, []byte("\xd0\xcf\x11\xe0")) {
		return fmt.Errorf("cannot read %s: it has a password or is in the old .xls format; "+
			"save it as .xlsx without one", f.name())
	}
	book, err := xlsx.Open(f.data, unpackedLimit(len(f.data)))
	if errors.Is(err, xlsx.ErrTooLarge) {
		err = errUnpacked
	}
	if err != nil {
		return f.damaged(err)
	}
	sheets, err := f.candidates(book.Sheets, opts.Sheet)
	if err != nil {
		return err
	}
	// The first sheet with data is the one, unless it is only a cover: it has no
	// header that can be told, and a later one has the names asked for, or
	// well-known ones and more rows.
	var (
		name string
		rows []xlsx.Row
	)
	for _, candidate := range sheets {
		grid, err := book.Read(ctx, candidate, opts.Threads)
		if err != nil {
			return f.damaged(err)
		}
		found := grid.TakeValues()
		headed := sampleOf(found).namedHeader(opts) >= 0
		outranksCover := headed && !candidate.Hidden && (len(found) >= len(rows) || len(opts.askedNames()) > 0)
		if f.sheet == nil || len(rows) == 0 && len(found) > 0 || outranksCover {
			f.sheet, f.width = &sheet{Grid: grid, footprint: int(unpacked)}, grid.Width
			name, rows = candidate.Name, found
		}
		if f.sheet.Grid == grid && len(rows) > 0 && (headed || opts.headerless()) {
			break
		}
	}
	if len(rows) == 0 {
		return nil
	}
	calendar, err := book.Calendar()
	if err != nil {
		return f.damaged(err)
	}
	err = f.readRows(rows, calendar, opts)
	if cell := f.sheet.FormulaAcrossRows(f.sheet.header); cell != "" {
		f.notes = append(f.notes, "formulas that depend on other rows, as in "+cell+
			", become their values where dropping rows would change them")
	}
	if len(sheets) > 1 {
		choices := fmt.Sprintf("the sheet %s; --sheet picks one of %s", quote(name), sheetNames(book.Sheets))
		if err != nil {
			return fmt.Errorf("%w\nThis is in %s", err, choices)
		}
		f.notes = append(f.notes, "reading "+choices)
	}
	return err
}

// candidates returns the sheet asked for, or else all, the hidden ones last.
func (f *file) candidates(sheets []xlsx.Sheet, want string) ([]xlsx.Sheet, error) {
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
	return nil, usagef("%s has no sheet %s; it has %s", f.name(), quote(want), sheetNames(sheets))
}

func sheetNames(sheets []xlsx.Sheet) string {
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = quote(sheet.Name)
	}
	return some(names, 12)
}
