package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A Row is the cells of one row that hold a value.
type Row struct {
	Number int // from 1, as a spreadsheet shows it
	Cells  []Cell

	// Pictures has a line for each picture, text box or object that is anchored to
	// the row or to the blank rows below it: its digest or text, in order of column.
	Pictures string
	Comments string // a line for each comment on the cells of those rows
}

// A Cell holds what is stored, not what its number format shows: all the
// digits of a number, a date's serial number, a formula's last result.
type Cell struct {
	Column int    // from 0
	Value  string // "[picture <digest>]" for a picture

	Emphasis string // the parts of the text that stand out, as in "underlined: Mia; bold: not"
	Link     string // where its hyperlink leads; "#" comes before a place in a workbook
	State    State
	Merged   bool // it spans several of the rows that FillMerged was given

	isNumber  bool
	isTruth   bool
	failure   uint8 // an index into failures
	style     uint16
	richValue uint32 // from 1
}

func (c Cell) hasValue() bool { return c.State == Pending || strings.TrimSpace(c.Value) != "" }

// A State says whether a cell's value is known. If not, it is "".
type State uint8

// The states of a cell.
const (
	Stored  State = iota
	Failed        // an error such as #N/A
	Pending       // a formula that no spreadsheet has calculated yet
)

// Cell returns an empty cell for a column that the row lacks.
func (r Row) Cell(column int) Cell {
	for _, c := range r.Cells {
		if c.Column == column {
			return c
		}
	}
	return Cell{}
}

// Place returns the name of one of the row's cells, such as B7.
func (r Row) Place(c Cell) string { return cellAt(c.Column, r.Number).String() }

// A Grid is a sheet that has been read.
type Grid struct {
	Width int // the columns up to the last with a value

	outline
	book     *Workbook
	name     string
	frame    []byte // the XML around the rows
	valued   []int  // the rows that are not blank
	anchored []int  // the rows that pictures start in, or that have notes
	merged   []area // the ranges that span rows
}

// An outline is where a sheet's rows and formulas are.
type outline struct {
	part     string
	rows     []Row      // in the order of the XML, with or without cells
	pieces   []int      // the index in rows where each piece of the XML starts
	formulas []*formula // by row and column
}

// rowIndex returns the index of the first row with at least the given number.
func (g *Grid) rowIndex(number int) int {
	return sort.Search(len(g.rows), func(i int) bool { return g.rows[i].Number >= number })
}

// TakeValues hands over the rows that are not blank. The grid keeps only what
// it needs for writing.
func (g *Grid) TakeValues() []Row {
	rows := make([]Row, 0, len(g.valued))
	for i, row := range g.rows {
		if slices.ContainsFunc(row.Cells, Cell.hasValue) {
			rows = append(rows, row)
		}
		g.rows[i] = Row{Number: row.Number}
	}
	return rows
}

// Read reads all rows of a sheet.
func (w *Workbook) Read(ctx context.Context, sheet Sheet, threads int) (*Grid, error) {
	if err := w.readShared(ctx, threads); err != nil {
		return nil, err
	}
	found, frame, err := w.scan(ctx, sheet.part, threads, w.readCells)
	if err != nil {
		return nil, err
	}
	g := &Grid{book: w, outline: found, name: sheet.Name, frame: frame.document()}
	last := 0
	for _, row := range g.rows {
		if row.Number <= last || row.Number > 16*lastRow {
			return nil, fmt.Errorf("its row %d is out of order", row.Number)
		}
		last = row.Number
		for _, c := range row.Cells {
			g.Width = max(g.Width, c.Column+1)
		}
	}
	g.noteMerged(frame)
	return g, g.attach(frame)
}

// scan goes through a sheet's rows on all cores. It also returns the XML around them.
func (w *Workbook) scan(
	ctx context.Context, part string, threads int, readCells func(row *element) ([]Cell, error),
) (outline, *element, error) {
	type scanned struct {
		number   int
		cells    []Cell
		formulas []*formula
	}
	o := outline{part: part}
	l, err := w.cut(part, "sheetData", "row")
	if err != nil {
		return o, nil, err
	}
	frame, err := parse(l.frame)
	if err != nil {
		return o, nil, err
	}
	pieces, err := mapItems(ctx, threads, l, "row", func(row *element) (scanned, error) {
		cells, err := readCells(row)
		return scanned{row.number("r"), cells, w.formulasOf(row)}, err
	})
	if err != nil {
		return o, nil, err
	}
	total, number := 0, 0
	for _, rows := range pieces {
		o.pieces = append(o.pieces, total)
		total += len(rows)
	}
	o.rows = make([]Row, 0, total)
	for _, rows := range pieces {
		for _, row := range rows {
			number = cmp.Or(row.number, number+1) // rows and cells need not say where they are
			o.rows = append(o.rows, Row{Number: number, Cells: row.cells})
			for _, f := range row.formulas {
				f.row = number
				o.formulas = append(o.formulas, f)
			}
		}
	}
	shareTexts(o.formulas)
	slices.SortStableFunc(o.formulas, byPlace)
	return o, frame, nil
}

// A sharedString is a text that cells name by its index.
type sharedString struct {
	text     string
	rich     *richText
	from, to uint32 // where it is in its piece of the XML
}

func readString(item *element) sharedString {
	return sharedString{text: unescape(item.content()), rich: richTextOf(item), from: item.from, to: item.to}
}

func (w *Workbook) readShared(ctx context.Context, threads int) error {
	part := partOf(w.links, "sharedStrings")
	if w.shared != nil || w.parts[part] == nil {
		return nil
	}
	l, err := w.cut(part, "sst", "si")
	if err != nil {
		return err
	}
	if _, err := parse(l.frame); err != nil {
		return err
	}
	pieces, err := mapItems(ctx, threads, l, "si", func(e *element) (sharedString, error) {
		return readString(e), nil
	})
	w.sharedPieces = []int{0}
	for k, piece := range pieces {
		w.sharedPieces = append(w.sharedPieces, w.sharedPieces[k]+len(piece))
	}
	w.shared = slices.Concat(pieces...)
	return err
}

// sharedIndex returns the index in a cell of the type "s", and whether there is such a string.
func (w *Workbook) sharedIndex(value string) (int, bool) {
	i, err := strconv.Atoi(strings.TrimSpace(value))
	return i, err == nil && i >= 0 && i < len(w.shared)
}

func (w *Workbook) readCells(row *element) ([]Cell, error) {
	found := make([]Cell, 0, 32)
	for column, c := range cells(row) {
		cell, err := w.readCell(c)
		if err != nil {
			return nil, err
		}
		cell.Column = column
		if cell.Value != "" || cell.State != Stored {
			found = append(found, cell)
		}
	}
	return slices.Clone(found), nil // which has no room to spare
}

func (w *Workbook) readCell(c *element) (Cell, error) {
	cell := Cell{Value: c.find("v").content()}
	if vm := c.attr("vm"); vm != "" {
		cell.richValue = uint32(c.number("vm"))
	}
	switch c.attr("t") {
	case "s":
		if cell.Value == "" {
			return cell, nil
		}
		i, ok := w.sharedIndex(cell.Value)
		if !ok {
			return cell, fmt.Errorf("the text of cell %s is missing", c.attr("r"))
		}
		cell.Value, cell.Emphasis = w.shared[i].text, w.emphasis(w.shared[i].rich, c)
	case "inlineStr":
		s := readString(c.find("is"))
		cell.Value, cell.Emphasis = s.text, w.emphasis(s.rich, c)
	case "str":
		cell.Value = unescape(cell.Value)
	case "b":
		cell.isTruth = true
	case "e":
		cell.failure = uint8(max(slices.Index(failures, cell.Value), 0))
		cell.Value, cell.State = "", Failed
	case "", "n":
		style, _ := strconv.ParseUint(cmp.Or(c.attr("s"), "0"), 10, 16)
		cell.Value, cell.isNumber, cell.style = plainNumber(cell.Value), true, uint16(style)
	}
	if w.isPending(c) {
		cell.Value, cell.State = "", Pending
	}
	// Programs other than WPS store an error as this formula's result.
	if f := c.child("f"); f != nil && pictureID(f.content()) != "" {
		cell.Value = f.content()
	}
	return cell, nil
}

// isPending reports whether a cell is a formula without a result. Libraries
// that cannot calculate leave it out, or store 0 and ask for a calculation.
func (w *Workbook) isPending(c *element) bool {
	if c.child("f") == nil {
		return false
	}
	result := c.find("v").content()
	return result == "" && (w.uncalculated || c.attr("t") != "str") || result == "0" && w.uncalculated
}

// cells yields a row's cells with their columns.
func cells(row *element) iter.Seq2[int, *element] {
	return func(yield func(int, *element) bool) {
		column := -1
		for _, c := range row.children {
			if !c.is("c") {
				continue
			}
			column++
			if at, ok := parseArea(c.attr("r")); ok {
				column = at.top.column
			}
			if !yield(column, c) {
				return
			}
		}
	}
}

// plainNumber spells 1.2E+3 and 1200.0 as 1200, and leaves whole numbers alone,
// which may have more digits than a float holds.
func plainNumber(value string) string {
	if !strings.ContainsAny(value, ".eE") {
		return value
	}
	if x, err := strconv.ParseFloat(value, 64); err == nil {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return value
}
