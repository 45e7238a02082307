package corpus

import (
	"context"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/csv"
	"github.com/neardup/neardup/internal/corpus/format/parquet"
	"github.com/neardup/neardup/internal/corpus/format/workbook"
	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
	"github.com/neardup/neardup/internal/corpus/merge"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// conversionOf returns the format of a target that is written as a new table, or else nil.
func (c *Corpus) conversionOf(t Target, only bool) *format.Format {
	files := c.files[t.From:t.To]
	if t.ConvertsTo != "" || !c.opts.WholeRows {
		return formatNamed(t.ConvertsTo)
	}
	own := formatNamed(files[0].Kind.Name)
	_, misfit := modelOf(files)
	if own.WriteTable != nil && (misfit != nil || only && files[0].HasSheets) {
		return own
	}
	return nil
}

// checkConversion refuses what a table would lose.
func checkConversion(t Target, files []*batch.File) error {
	for _, f := range files {
		if f.Malformed > 0 {
			return fmt.Errorf("%s: a malformed record cannot go into the new table %s; mend it, or %s",
				f.FirstFault, show.Printable(t.Path), format.UseFolder)
		}
	}
	return nil
}

func writeTable(ctx context.Context, t Target, to *format.Format, out format.Output) error {
	if err := checkConversion(t, out.Files); err != nil {
		return err
	}
	table, err := tableOf(ctx, to, out)
	if err != nil {
		return err
	}
	return to.WriteTable(out.Writer, table)
}

// tableOf lines up the columns of all records, selected or not, so that every output of a job has the same.
func tableOf(ctx context.Context, to *format.Format, out format.Output) (format.Table, error) {
	var (
		table format.Table
		union = merge.NewUnion(to.Nests)
		cells []batch.Cell
	)
	eachRecord := func(visit func(f *batch.File, record int, selected Selected) error) error {
		return batch.Each(ctx, 1, out.Files, func(_ int, b *batch.Batch) error {
			return out.Selection.Each(b.First, b.First+b.Records, func(from, to int, selected Selected) (err error) {
				for record := from; record < to && err == nil; record++ {
					cells = b.AppendCells(cells[:0], record-b.First)
					err = visit(b.File, record, selected)
				}
				return err
			})
		}, batch.RowSection)
	}
	err := eachRecord(func(f *batch.File, record int, selected Selected) error {
		union.See(f, cells)
		if selected.Keep(record) {
			table.Rows++
		}
		if union.Width() > source.MaxColumns {
			return tooWide(f.Name())
		}
		return nil
	})
	if err != nil {
		return table, err
	}
	table.Names = union.Settle()
	if table.Names == nil {
		table.Names = []string{batch.TextCell(nil).Name}
	}
	own := len(table.Names)
	table.Names = append(table.Names, out.Names...)
	if len(table.Names) > source.MaxColumns {
		return table, tooWide("the new table")
	}
	table.IsFromExcel = slices.ContainsFunc(out.Files, func(f *batch.File) bool {
		return f.Marked || f.Kind == workbook.Format.Kind
	})
	table.Each = func(visit func([]batch.Cell) error) error {
		row := make([]batch.Cell, len(table.Names))
		return eachRecord(func(f *batch.File, record int, selected Selected) error {
			if !selected.Keep(record) {
				return nil
			}
			union.Arrange(row, f, cells)
			if out.Names != nil {
				for k, value := range selected.Values(record, nil) {
					row[own+k].Value = []byte(value)
				}
			}
			return visit(row)
		})
	}
	return table, nil
}

func tooWide(what string) error {
	return fmt.Errorf("%s has more than the 16,384 columns of a table; %s", what, format.UseFolder)
}

// ConversionNotes say what the target cannot carry, if it is a new table.
func (c *Corpus) ConversionNotes(t Target, only bool) (notes []string) {
	to := c.conversionOf(t, only)
	if to == nil {
		return nil
	}
	add := func(note string) {
		note = show.Printable(t.Path) + ": " + note
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	add("a new table with the columns of all inputs; titles, headings and all else around the records are left out")
	for _, f := range c.files[t.From:t.To] {
		from := formatNamed(f.Kind.Name)
		if from == workbook.Format {
			add("a workbook's cells become the text that they show, without formulas or the digits that a format hides")
		}
		if f.OtherSheets != "" {
			add(fmt.Sprintf("the sheets %s of %s are NOT in it; %s all takes every visible sheet that has a header",
				f.OtherSheets, f.Name(), option.Sheet))
		}
		if f.Unshown != "" {
			add(fmt.Sprintf("some cells of %s, first %s, are NOT as a spreadsheet shows them: a number in a rare "+
				"format is written as it is stored, and a formula that was never calculated as %s",
				f.Name(), f.Unshown, xlsx.NoResult))
		}
		if slices.Contains(f.Content, column.Pictures) {
			add(fmt.Sprintf("the pictures of %s are NOT in it, only a digest of each; "+
				"-%s FOLDER/ keeps them", f.Name(), option.OutputLetter))
		}
		if from == parquet.Format {
			add("a digest stands for bytes that are no text, and numbers within a list or an object become text")
		}
		if (from.Nests || from == parquet.Format) && !to.Nests {
			add("all values become text, and a list or an object, unless it holds the options, is written as JSON")
		}
	}
	if to == csv.Format || to == csv.TSVFormat {
		add("a value that a spreadsheet would run, such as =A1, gets an apostrophe in front")
	}
	return notes
}
