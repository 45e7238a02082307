package xlsx

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zip"
)

// An Edit is the changes to a sheet. Its rows go by their old numbers.
type Edit struct {
	FirstRow int   // the header, or else the first record; the rows above are titles
	Removed  []int // ascending; the rows below move up

	// Extract is for a copy that is only there to show some rows. What else in the
	// workbook cannot do without a removed row is left out where that can be done.
	Extract bool

	Columns int                                  // of strings, to add right of all that is in FirstRow and below
	Values  func(row int, dst []string) []string // appends a row's, if it gets any; called on all cores
}

// A Refusal says why a sound workbook cannot be written as asked, and what to do.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// A rewrite is one writing of a workbook. A Grid may have several at a time.
type rewrite struct {
	*Grid
	*store
	Edit
	ctx     context.Context
	threads int
	shift   shift

	own    *sheetState   // the sheet that is edited
	sheets []*sheetState // all that have cells, in the order of their tabs
	names  map[nameKey]*definition
	used   usage

	heirs    map[area]heir // by the cell that a merged range starts with
	heirless map[area]int  // by the same, the last row of a range that is in no record that stays
	filled   map[int]shift // by column, the rows that inherit a value
	noted    map[area]bool // the cells that have a note

	freeColumn   int             // the first for added cells
	removedTexts map[string]bool // made when a filter asks for it
}

// Write writes the workbook with the sheet edited.
func (g *Grid) Write(ctx context.Context, w io.Writer, edit Edit, threads int) error {
	r := &rewrite{Grid: g, store: newStore(g.book), Edit: edit, ctx: ctx, threads: threads}
	r.shift = g.sparePictures(edit.Removed)
	r.own = &sheetState{outline: g.outline, name: g.name}
	r.check()
	if r.err != nil {
		return r.err
	}
	out := zip.NewWriter(w)
	var err error
	switch {
	case len(r.shift) > 0:
		err = r.removeRows(out)
	case edit.Columns > 0:
		err = r.addColumns(out)
	}
	if err != nil {
		return err
	}
	if err := r.writeRest(ctx, out); err != nil {
		return err
	}
	return out.Close()
}

// removeRows writes the sheets, and edits the other parts in the store.
func (r *rewrite) removeRows(out *zip.Writer) error {
	// First find out what depends on the removed rows, then change it.
	for _, step := range []func(){
		r.readSheets, r.readNames, r.readPivotTables, r.findHeirs, r.findStale,
		func() { r.fail(r.readInheritance()) },
		r.moveNames, r.moveAttached, r.moveJumps, r.moveCharts, r.emptyPivotCaches,
	} {
		step()
		if r.err != nil {
			return r.err
		}
	}
	// The sheets come first in the file: their cells tell what is still in use.
	r.used.start(len(r.book.shared))
	for _, s := range r.sheets {
		if err := r.writeSheet(out, s); err != nil {
			return err
		}
	}
	if err := r.writeStrings(out); err != nil {
		return err
	}
	r.forgetCellImages()
	r.forgetRichValues()
	r.forgetFormats()
	r.forgetPeople()
	r.forgetSummaries()
	r.dropUnlinked()
	return r.err
}

// sparePictures leaves a blank row out of those to remove if it has a picture
// or note of a row that stays.
func (g *Grid) sparePictures(removed shift) shift {
	spared := map[int]bool{}
	for _, row := range g.anchored {
		if !removed.removes(g.owner(row)) {
			spared[row] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(removed), func(row int) bool { return spared[row] })
}
