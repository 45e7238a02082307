package xlsx

import "slices"

// A shift is the ascending numbers of the rows to remove.
type shift []int

func (s shift) removes(row int) bool {
	_, removed := slices.BinarySearch(s, row)
	return removed
}

// row returns a row's new number, which for a removed one is the next row's.
func (s shift) row(old int) int {
	before, _ := slices.BinarySearch(s, old)
	return old - before
}

// count returns how many of the rows from top to bottom are removed.
func (s shift) count(top, bottom int) int {
	return bottom + 1 - top - (s.row(bottom+1) - s.row(top))
}

func (s shift) touches(a area) bool { return s.count(a.top.row, a.bottom.row) > 0 }

// area moves a cell or range, and reports whether any of its rows is left.
func (s shift) area(a area) (moved area, left bool) {
	a.top.row = s.row(a.top.row)
	if a.bottom.row != lastRow { // which means to the end of the sheet
		a.bottom.row = s.row(a.bottom.row+1) - 1
	}
	return a, a.top.row <= a.bottom.row
}

// areas moves those that have a row left.
func (s shift) areas(all []area) (moved []area) {
	for _, a := range all {
		if a, left := s.area(a); left {
			moved = append(moved, a)
		}
	}
	return moved
}

// firstKept returns the first row that stays, from the given one down.
func (s shift) firstKept(row int) int {
	i, _ := slices.BinarySearch(s, row)
	for ; i < len(s) && s[i] == row; i++ {
		row++
	}
	return row
}

// stretches cuts an area into the runs of its rows that stay, by their old numbers.
func (s shift) stretches(a area) (runs []area) {
	a.allRows = false
	for top := s.firstKept(a.top.row); top <= a.bottom.row; {
		run := a
		run.top.row = top
		if next, _ := slices.BinarySearch(s, top); next < len(s) {
			run.bottom.row = min(a.bottom.row, s[next]-1)
		}
		runs = append(runs, run)
		top = s.firstKept(run.bottom.row + 1)
	}
	return runs
}
