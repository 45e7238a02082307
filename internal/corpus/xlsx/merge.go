package xlsx

import (
	"cmp"
	"maps"
	"slices"
	"sort"
)

func (g *Grid) noteMerged(frame *element) {
	for e := range frame.descendants() {
		if !e.is("mergeCell") {
			continue
		}
		merged, ok := parseArea(e.attr("ref"))
		if ok && merged.top.row < merged.bottom.row {
			g.merged = append(g.merged, merged)
		}
	}
}

// FillMerged gives each of the rows what a merged range shows in it: the value and
// the pictures of the range's top row, if that is one of them too.
func (g *Grid) FillMerged(rows []Row) error {
	const mostPerRow = 64 // on average; a few bytes can merge a million rows
	left := mostPerRow * len(rows)
	for _, merged := range g.merged {
		first, found := slices.BinarySearchFunc(rows, merged.top.row, func(r Row, n int) int { return r.Number - n })
		if !found {
			continue
		}
		top := &rows[first]
		cell := top.Cell(merged.top.column)
		cell.Column, cell.Merged = merged.top.column, true
		for k := first + 1; k < len(rows) && rows[k].Number <= merged.bottom.row; k++ {
			left--
			if left < 0 {
				return ErrTooLarge
			}
			if rows[k].Cell(cell.Column).hasValue() { // which the range hides, but a program reads
				continue
			}
			top.setCell(cell)
			rows[k].setCell(cell)
			rows[k].Pictures = cmp.Or(rows[k].Pictures, top.Pictures)
		}
	}
	return nil
}

func (r *Row) setCell(cell Cell) {
	at, found := slices.BinarySearchFunc(r.Cells, cell.Column, func(c Cell, column int) int { return c.Column - column })
	if found {
		r.Cells[at] = cell
	} else {
		r.Cells = slices.Insert(slices.Clip(r.Cells), at, cell)
	}
}

// An heir is the first row that stays of a merged range whose top row is
// removed. The range's value shows in that row too, and so moves there.
type heir struct {
	row  int
	cell *element // nil if the range is empty
}

// findHeirs starts each such range at its heir. One without an heir goes: the
// blank rows of a range belong to the removed record.
func (r *rewrite) findHeirs() {
	r.heirs = map[area]heir{}
	r.own.frame.prune(func(e *element) fate {
		merged, ok := parseArea(e.attr("ref"))
		if !e.is("mergeCell") || !ok || !r.shift.removes(merged.top.row) {
			return search
		}
		first, _ := slices.BinarySearch(r.valued, merged.top.row)
		for _, row := range r.valued[first:] {
			if row > merged.bottom.row {
				break
			}
			if !r.shift.removes(row) {
				r.heirs[cellAt(merged.top.column, merged.top.row)] = heir{row: row}
				merged.top.row = row
				e.set("ref", merged.String())
				return keep
			}
		}
		return discard
	})
	if len(r.heirs) > 0 {
		r.fail(r.readInheritance())
	}
}

// inheritedCells returns the keys of heirs from the top down.
func (r *rewrite) inheritedCells() []area {
	return slices.SortedFunc(maps.Keys(r.heirs), func(a, b area) int {
		return cmp.Or(a.top.row-b.top.row, a.top.column-b.top.column)
	})
}

// readInheritance fetches the cells that hold the values of those ranges.
func (r *rewrite) readInheritance() error {
	l, err := r.book.cut(r.own.part, "sheetData", "row")
	if err != nil {
		return err
	}
	var rows []*element
	parsed := -1 // the piece that they are of
	for _, at := range r.inheritedCells() {
		i := r.rowIndex(at.top.row)
		if r.rows[i].Number != at.top.row {
			continue
		}
		if k := sort.SearchInts(r.pieces, i+1) - 1; k != parsed {
			root, err := parse(l.pieces[k])
			if err != nil {
				return err
			}
			rows, parsed = root.all("row"), k
		}
		for column, c := range cells(rows[i-r.pieces[parsed]]) {
			if column == at.top.column {
				r.inherit(at, c)
			}
		}
	}
	return nil
}

func (r *rewrite) inherit(at area, c *element) {
	c.set("r", at.String())
	r.heirs[at] = heir{r.heirs[at].row, c}
	if c.child("f") == nil {
		return
	}
	f := r.formulaAt(at.top.column, at.top.row)
	tokens := f.tokens()
	total := f.inCell(r.move(tokens, site{r.own, f.row})) | moves
	switch {
	case !total.alters() && f.cells().isCell: // such as a picture or a link
		c.child("f").attrs = nil
		c.child("f").setContent(join(tokens))
	case f.pending || holdsAddress(f, c):
		r.fail(refusef("the formula in the merged cell %s needs a row that is left out; %s",
			r.own.place(f), pasteValues))
	default:
		clearFormula(c)
	}
}

func (r *rewrite) heirsByRow() map[int][]*element {
	byRow := map[int][]*element{}
	for _, at := range r.inheritedCells() {
		if h := r.heirs[at]; h.cell != nil {
			byRow[h.row] = append(byRow[h.row], h.cell)
		}
	}
	return byRow
}
