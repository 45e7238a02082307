package xlsx

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"sync"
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
	at, found := slices.BinarySearchFunc(r.Cells, cell.Column, func(c Cell, n int) int { return c.Column - n })
	if found {
		r.Cells[at] = cell
	} else {
		r.Cells = slices.Insert(slices.Clip(r.Cells), at, cell)
	}
}

// An heir is the first row that stays and shows a merged range's value, when the
// range's top row is removed. The value, note, link and rules move there.
type heir struct {
	row  int
	cell *element // nil if the range is empty, or the row has the value itself

	lacksValue bool
}

// findHeirs starts each such range at its heir. One without an heir goes: the
// blank rows of a range belong to the removed record.
func (r *rewrite) findHeirs() {
	r.heirs, r.heirless, r.filled = map[area]heir{}, map[area]int{}, map[int]shift{}
	rows := sync.OnceValue(r.ownCells)
	r.own.frame.prune(func(e *element) pruning {
		merged, ok := parseArea(e.attr("ref"))
		if !e.is("mergeCell") || !ok || !r.shift.removes(merged.top.row) {
			return search
		}
		at := cellAt(merged.top.column, merged.top.row)
		first, _ := slices.BinarySearch(r.valued, merged.top.row)
		end, _ := slices.BinarySearch(r.valued, merged.bottom.row+1)
		kept := slices.DeleteFunc(slices.Clone(r.valued[first:end]), r.shift.removes)
		if len(kept) == 0 {
			r.heirless[at] = merged.bottom.row
			return discard
		}
		h, found := heirAmong(kept, rows(), at.top)
		if !found {
			return discard
		}
		r.heirs[at] = h
		merged.top.row = h.row
		e.set("ref", merged.String())
		return keep
	})
	for _, at := range r.inheritedCells() {
		if h := r.heirs[at]; h.lacksValue {
			r.filled[at.top.column] = append(r.filled[at.top.column], h.row)
		}
	}
}

// heirAmong passes over the rows in which the range hides another value, which is theirs to keep.
func heirAmong(kept []int, rows []Row, top corner) (h heir, found bool) {
	valueIn := func(number int) Cell {
		i, found := slices.BinarySearchFunc(rows, number, func(r Row, n int) int { return r.Number - n })
		if !found {
			return Cell{}
		}
		return rows[i].Cell(top.column)
	}
	shown := valueIn(top.row)
	for _, row := range kept {
		own := valueIn(row)
		if !own.hasValue() && own.richValue == 0 {
			return heir{row: row, lacksValue: shown != Cell{}}, true
		}
		if own.Value == shown.Value && own.richValue == shown.richValue {
			return heir{row: row}, true
		}
	}
	return heir{}, false
}

// gainsValue reports whether an area of the edited sheet has a cell that inherits one.
func (r *rewrite) gainsValue(a area) bool {
	for column, rows := range r.filled {
		if a.top.column <= column && column <= a.bottom.column && rows.touches(a) {
			return true
		}
	}
	return false
}

// isHeirless reports whether an area is a merged range that only removed records have.
func (r *rewrite) isHeirless(a area) bool {
	return a.bottom.row <= r.heirless[cellAt(a.top.column, a.top.row)]
}

// inheritRule returns a rule, and a copy for each heir that it would not reach.
// taken is the cells that need none.
func (r *rewrite) inheritRule(rule *element, tops, taken []area) []*element {
	rules := []*element{rule}
	cells := ruleCells(rule)
	origin := around(cells).top
	for _, a := range cells {
		first := sort.Search(len(tops), func(i int) bool { return tops[i].top.row >= a.top.row })
		for _, top := range tops[first:] {
			if top.top.row > a.bottom.row {
				break
			}
			to := cellAt(top.top.column, r.heirs[top].row)
			if !a.overlaps(top) || a.overlaps(to) || slices.ContainsFunc(taken, to.overlaps) {
				continue
			}
			copied := rule.clone()
			setRuleCells(copied, []area{to})
			mapFormulas(copied, func(formula string) string {
				tokens := tokenize(formula)
				fill(tokens, top.top.column-origin.column, top.top.row-origin.row)
				for i, t := range tokens {
					if t.area.top.row == top.top.row && t.area.bottom.row == top.top.row && r.isOnOwn(t) {
						fill(tokens[i:i+1], 0, to.top.row-top.top.row)
					}
				}
				return join(tokens)
			})
			rules = append(rules, copied)
		}
	}
	return rules
}

// inheritRules gives heirs the conditional formats and validations of their ranges.
func (r *rewrite) inheritRules(parent *element) {
	if len(r.heirs) == 0 || !slices.ContainsFunc(parent.children, isRule) {
		return
	}
	var validated []area // a cell can have only one validation
	for _, rule := range parent.all("dataValidation") {
		validated = append(validated, ruleCells(rule)...)
	}
	tops := r.inheritedCells()
	var children []*element
	for _, e := range parent.children {
		switch {
		case !isRule(e):
			children = append(children, e)
		case e.is("dataValidation"):
			children = append(children, r.inheritRule(e, tops, validated)...)
		default:
			children = append(children, r.inheritRule(e, tops, ruleCells(e))...)
		}
	}
	parent.children = children
	parent.recount()
}

// inheritedCells returns the keys of heirs from the top down.
func (r *rewrite) inheritedCells() []area {
	return slices.SortedFunc(maps.Keys(r.heirs), func(a, b area) int {
		return cmp.Or(a.top.row-b.top.row, a.top.column-b.top.column)
	})
}

// readInheritance fetches the cells that hold the values of those ranges.
func (r *rewrite) readInheritance() error {
	if len(r.filled) == 0 {
		return nil
	}
	l, err := r.book.cut(r.own.part, "sheetData", "row")
	if err != nil {
		return err
	}
	var rows []*element
	parsed := -1 // the piece that they are of
	for _, at := range r.inheritedCells() {
		i := r.rowIndex(at.top.row)
		if !r.heirs[at].lacksValue {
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
	r.heirs[at] = heir{row: r.heirs[at].row, cell: c}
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
