package column

import (
	"slices"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/text/bank"
)

// checkOneRowEach refuses a table whose questions run over several rows. Dropping
// a row would then take a part of a question away, or leave a part behind.
func checkOneRowEach(f *batch.File, columns []Column, rows Sample, stem int) error {
	cell := func(row, column int) string {
		if column >= len(rows[row]) {
			return ""
		}
		return strings.TrimSpace(rows[row][column])
	}
	options := optionColumns(columns)
	// continues reports whether a row holds the next option of the question above it.
	continues := func(row int) bool {
		if followsAsOption(cell(row-1, stem), cell(row, stem)) {
			return true
		}
		if cell(row, stem) != "" && cell(row, stem) != cell(row-1, stem) {
			return false
		}
		for column := range rows[row] {
			if followsAsOption(cell(row-1, column)+". x", cell(row, column)+". x") && !isAnswerName(columns, column) ||
				followsAsOption(cell(row-1, column), cell(row, column)) {
				return true
			}
		}
		return len(options) == 1 &&
			(cell(row, stem) == "" || !slices.Equal(rows[row], rows[row-1]) && isOneOption(cell(row, options[0])))
	}
	continued, first := 0, 0
	runs := map[int]bool{}
	for row := 1; row < len(rows); row++ {
		if !continues(row) {
			continue
		}
		if continued == 0 {
			first = row
		}
		continued++
		runs[row-continued] = true // equal within one run of rows
	}
	if len(runs) < 2 || 5*continued < len(rows) {
		return nil
	}
	return option.Errorf("%s has each option on a row of its own, as in %s, so a row is not a whole question. "+
		"Put each question on one row, or save the bank as a text file. "+
		"To compare the rows all the same, give %s none",
		f.Name(), show.Quote(strings.TrimSpace(strings.Join(rows[first], " "))), option.Agree)
}

func isAnswerName(columns []Column, i int) bool {
	_, isOption := OptionLabel(columns[min(i, len(columns)-1)].Name)
	return i < len(columns) && IsContentName(columns[i].Name) && !isOption
}

// isOneOption is false for a cell that lists several.
func isOneOption(cell string) bool {
	return cell != "" && !strings.ContainsAny(cell, "\n|;；#[,，、/") && len(bank.SplitOptions([]byte(cell), 0)) <= 1
}

// followsAsOption reports whether two cells are options whose labels follow each other.
func followsAsOption(above, below string) bool {
	first, second := bank.Classify([]byte(above)), bank.Classify([]byte(below))
	return first.Kind == bank.OptionLine && second.Kind == bank.OptionLine && second.Number == first.Number+1
}
