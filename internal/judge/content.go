package judge

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// Covers reports whether the keeper has all of a record's content, spelling aside.
func (j *Judge) Covers(keeper, r record.Record) bool {
	for range j.lost(keeper, r, [2][]string{}) {
		return false
	}
	return true
}

// LostColumns names the cells that dropping a record for the keeper would lose.
func (j *Judge) LostColumns(keeper, r record.Record) []string {
	return slices.Collect(j.lost(keeper, r, [2][]string{}))
}

// lost takes the options of both if they stand in another order.
func (j *Judge) lost(keeper, r record.Record, options [2][]string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if keeper.Content == r.Content && options[0] == nil {
			return
		}
		j.values[0].Read(j.source.Columns, keeper.Content)
		for name, value := range r.Content.All() {
			column, counts := j.source.Columns.Named(name)
			if !counts || keeper.InPool && !column.InPool {
				continue
			}
			kept := normalize.Written{Text: j.values[0].In(column), Question: keeper.Text}
			own := normalize.Written{Text: value, Question: r.Text}
			var agree bool
			if options[0] == nil {
				agree = j.agree(kept, own)
			} else {
				agree = j.agreeInOtherOrder(options, name, column, kept, own)
			}
			if !agree && !yield(name) {
				return
			}
		}
	}
}

func (j *Judge) agree(a, b normalize.Written) bool {
	if a.Text == b.Text || a.Text == "" {
		return a.Text == b.Text
	}
	j.readNormalForms(j.cells, a.Text, b.Text)
	return slices.Equal(j.forms[0], j.forms[1]) && j.cells.MarkBetween(&j.forms, a, b) == ""
}

// AppendCellHashes appends a hash for each of the cells that count, in ascending order.
func (j *Judge) AppendCellHashes(cellHashes []content.CellHash, cells content.Cells) []content.CellHash {
	return j.AppendCellHashesIn(cellHashes, cells, func(content.Column, string) bool { return true })
}

// AppendCellHashesIn is AppendCellHashes for the cells that are wanted, by their column and value.
func (j *Judge) AppendCellHashesIn(
	cellHashes []content.CellHash, cells content.Cells, wanted func(content.Column, string) bool,
) []content.CellHash {
	start := len(cellHashes)
	for name, value := range cells.All() {
		column, counts := j.source.Columns.Named(name)
		if counts && wanted(column, value) {
			j.forms[0], _ = j.cells.Text(j.forms[0], value)
			cellHashes = append(cellHashes, content.NewCellHash(column, xxhash.Sum64(j.forms[0].Bytes())))
		}
	}
	slices.Sort(cellHashes[start:])
	return cellHashes
}

// AppendDifferences appends, for a report, both values in each of some columns.
func (j *Judge) AppendDifferences(dst []byte, keeper, r record.Record, columns []string) []byte {
	if len(columns) == 0 {
		return dst
	}
	all := j.source.Columns
	j.values[0].Read(all, keeper.Content)
	j.values[1].Read(all, r.Content)
	for _, name := range slices.Sorted(slices.Values(columns)) {
		column, _ := all.Named(name)
		dst = difference.AppendCell(dst, name, j.values[0].In(column), j.values[1].In(column))
	}
	return dst
}
