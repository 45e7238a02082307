package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Row is the cells of one row that hold a value.
type Row struct {
	Number int // from 1, as a spreadsheet shows it
	Cells  []Cell
}

// A Cell holds what is stored, not what its number format shows: all the
// digits of a number, a date's serial number, a formula's last result.
type Cell struct {
	Column int // from 0
	Value  string
	State  State

	isNumber bool
	style    uint16
}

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

// A Grid is a sheet that has been read.
type Grid struct {
	Width int // the columns up to the last with a value

	rows   []Row // ascending, with or without cells
	book   *Workbook
	part   string
	pieces []int // the index in rows where each piece of the XML starts
}

// TakeValues hands over the rows that are not blank. The grid keeps only what
// it needs for writing.
func (g *Grid) TakeValues() []Row {
	var rows []Row
	for i, row := range g.rows {
		if slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.State == Pending || strings.TrimSpace(c.Value) != "" }) {
			rows = append(rows, row)
		}
		g.rows[i].Cells = nil
	}
	return rows
}

// Read reads all rows of a sheet.
func (w *Workbook) Read(ctx context.Context, sheet Sheet, threads int) (*Grid, error) {
	if err := w.readShared(ctx, threads); err != nil {
		return nil, err
	}
	l, err := w.cut(sheet.part, "sheetData", "row")
	if err != nil {
		return nil, err
	}
	pieces, err := mapItems(ctx, threads, l, "row", w.readRow)
	if err != nil {
		return nil, err
	}
	g := &Grid{book: w, part: sheet.part}
	last := 0
	for _, rows := range pieces {
		g.pieces = append(g.pieces, len(g.rows))
		for _, row := range rows {
			if row.Number == 0 {
				row.Number = last + 1
			}
			if row.Number <= last || row.Number > 16*lastRow {
				return nil, fmt.Errorf("its row %d is out of order", row.Number)
			}
			g.rows, last = append(g.rows, row), row.Number
			for _, c := range row.Cells {
				g.Width = max(g.Width, c.Column+1)
			}
		}
	}
	return g, nil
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
	pieces, err := mapItems(ctx, threads, l, "si", func(e *element) (string, error) { return unescape(e.content()), nil })
	w.shared = slices.Concat(pieces...)
	return err
}

func (w *Workbook) readRow(e *element) (Row, error) {
	var row Row
	row.Number, _ = strconv.Atoi(e.attr("r")) // rows and cells need not say where they are
	for column, c := range cells(e) {
		cell, value := Cell{Column: column}, c.find("v").content()
		switch c.attr("t") {
		case "s":
			if value == "" {
				continue
			}
			i, err := strconv.Atoi(strings.TrimSpace(value))
			if err != nil || i < 0 || i >= len(w.shared) {
				return row, fmt.Errorf("the text of cell %s is missing", c.attr("r"))
			}
			value = w.shared[i]
		case "inlineStr":
			value = unescape(c.find("is").content())
		case "str":
			value = unescape(value)
		case "e":
			value, cell.State = "", Failed
		case "", "n":
			style, _ := strconv.ParseUint(cmp.Or(c.attr("s"), "0"), 10, 16)
			value, cell.isNumber, cell.style = plainNumber(value), true, uint16(style)
		}
		if w.isPending(c) {
			value, cell.State = "", Pending
		}
		if cell.Value = value; value != "" || cell.State != Stored {
			row.Cells = append(row.Cells, cell)
		}
	}
	return row, nil
}

// isPending reports whether a cell is a formula without a result. Libraries
// that cannot calculate leave it out, or store 0 and ask for a calculation.
func (w *Workbook) isPending(c *element) bool {
	if !slices.ContainsFunc(c.children, func(e *element) bool { return e.is("f") }) {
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
			if at, ok := parseAddress(c.attr("r")); ok {
				column = at.column()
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
