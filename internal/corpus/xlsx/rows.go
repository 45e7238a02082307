package xlsx

import (
	"io"
	"slices"
	"strconv"

	"github.com/klauspost/compress/zip"

	"github.com/neardup/neardup/internal/parallel"
)

// writeSheet writes a sheet that changes. Of one that does not, it only notes what the cells use.
func (r *rewrite) writeSheet(out *zip.Writer, s *sheetState) error {
	l, err := r.book.cut(s.part, "sheetData", "row")
	if err != nil {
		return err
	}
	if s == r.own && r.Columns > 0 {
		if err := r.widen(); err != nil {
			return err
		}
	}
	w := io.Discard
	if s.changed {
		w, err = r.create(out, s.part)
		if err != nil {
			return err
		}
	}
	inherited := r.heirsByRow()
	container := s.frame.top().find("sheetData")
	return r.writeList(w, s.frame, container, len(l.pieces), func(k int, buf []byte) ([]byte, error) {
		root, err := parse(l.pieces[k])
		if err != nil {
			return nil, err
		}
		for i, row := range root.all("row") {
			old := s.rows[s.pieces[k]+i].Number
			if s == r.own && r.shift.removes(old) {
				continue
			}
			if err := r.editCells(s, row, old); err != nil {
				return nil, err
			}
			if s == r.own {
				if err := r.moveRow(row, old, inherited[old]); err != nil {
					return nil, err
				}
			}
			r.used.note(r.book, row)
			buf = row.appendTo(buf)
		}
		return buf, nil
	})
}

// writeList writes a frame, with pieces that are made on all cores inside its container.
func (r *rewrite) writeList(
	w io.Writer, frame, container *element, pieces int, render func(k int, buf []byte) ([]byte, error),
) error {
	head, tail, found := frame.around(container)
	if !found {
		return errUnbalanced
	}
	if _, err := w.Write(head); err != nil {
		return err
	}
	// Of several errors, the one to show must not depend on which core is faster.
	failures := make([]error, pieces)
	err := parallel.Write(r.ctx, r.threads, pieces, w, func(_, k int, buf []byte) ([]byte, error) {
		buf, failures[k] = render(k, buf)
		return buf, failures[k]
	})
	if first := slices.IndexFunc(failures, func(err error) bool { return err != nil }); first >= 0 {
		return failures[first]
	}
	if err == nil {
		_, err = w.Write(tail)
	}
	return err
}

// editCells edits a row's formulas, and takes out the results that are stale.
func (r *rewrite) editCells(s *sheetState, row *element, number int) error {
	if len(r.shift) == 0 || len(s.formulas)+len(s.cleared) == 0 {
		return nil
	}
	var cleared []area
	for _, a := range s.cleared {
		if a.top.row <= number && number <= a.bottom.row {
			cleared = append(cleared, a)
		}
	}
	for column, c := range cells(row) {
		if slices.ContainsFunc(cleared, cellAt(column, number).overlaps) {
			clearValue(c)
		}
		if c.child("f") == nil {
			continue
		}
		if err := r.editFormula(s, c, s.formulaAt(column, number)); err != nil {
			return err
		}
	}
	return nil
}

// moveRow gives a row of the edited sheet its new number and its new cells.
func (r *rewrite) moveRow(row *element, old int, inherited []*element) error {
	for _, c := range inherited {
		put(row, c)
	}
	number := r.shift.row(old)
	if len(r.shift) > 0 {
		digits := strconv.Itoa(number)
		row.set("r", digits)
		for column, c := range cells(row) {
			if c.attr("r") != "" {
				c.set("r", letters(column)+digits)
			}
		}
	}
	if r.Columns == 0 {
		return nil
	}
	return addCells(row, number, r.freeColumn, r.Values(old, nil))
}

// put puts a cell into a row, in place of the row's own in that column.
func put(row, cell *element) {
	at, _ := parseArea(cell.attr("r"))
	from, to := len(row.children), len(row.children)
	for column, c := range cells(row) {
		if column < at.top.column {
			continue
		}
		from = slices.Index(row.children, c)
		to = from
		if column == at.top.column {
			to++
		}
		break
	}
	row.children = slices.Replace(row.children, from, to, cell)
}
