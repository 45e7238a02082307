package workbook

import (
	"context"
	"fmt"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/format/workbook/xlsx"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// sheetColumn says in a new table which sheet a record is from.
const sheetColumn = "sheet name"

// readAll reads each visible sheet that holds a table, by its own header. A search of every field takes any sheet.
func readAll(ctx context.Context, f *batch.File, book *xlsx.Workbook, opts reading.Options) error {
	calendar, err := book.Calendar()
	if err != nil {
		return f.Damaged(err)
	}
	var (
		sheets     []*sheet
		read, left []xlsx.Sheet
		summaries  []batch.Summary
		records    int
	)
	for _, candidate := range book.Sheets {
		grid, err := book.Read(ctx, candidate, opts.Threads)
		if err != nil {
			return f.Damaged(err)
		}
		rows := grid.TakeValues()
		if len(rows) == 0 {
			continue
		}
		isTable := sampleOf(rows).NamedHeader(opts) >= 0 || column.IsHeaderless(opts) || opts.Header == "yes"
		if (candidate.Hidden || !isTable) && !opts.TakesAll() {
			left = append(left, candidate)
			continue
		}
		s := &sheet{Grid: grid, name: candidate.Name, isOneOfAll: true, first: records}
		f.Width = grid.Width
		if err := readRows(f, s, rows, calendar, opts); err != nil {
			return fmt.Errorf("%w\nThis is in the sheet %s", err, show.Quote(s.name))
		}
		for _, b := range s.batches {
			records += b.Records
		}
		sheets, read, summaries = append(sheets, s), append(read, candidate), append(summaries, f.Summary)
	}
	if sheets == nil {
		return option.Errorf("%s: no visible sheet has a header that names the text in a well-known way; "+
			"choose it with %s, by name or position", f.Name(), opts.Flag(option.Text))
	}
	f.Parsed, f.HasSheets = sheets, len(sheets) > 1
	joinSummaries(&f.Summary, summaries)
	f.AddNote("reading the sheets %s", sheetNames(read))
	if left != nil {
		f.OtherSheets = sheetNames(left)
		f.AddNote("NOT reading the sheets %s, which are hidden or have no header that names the text", sheetNames(left))
	}
	return nil
}

// joinSummaries makes what is said of the columns true of all sheets.
func joinSummaries(all *batch.Summary, sheets []batch.Summary) {
	all.TextColumns, all.Content, all.ColumnNames = sheets[0].TextColumns, nil, nil
	hasOptions, hasOthers := false, false
	for _, s := range sheets {
		all.Content = append(all.Content, s.Content...)
		all.ColumnNames = append(all.ColumnNames, s.ColumnNames...)
		all.Width = max(all.Width, s.Width)
		hasOptions = hasOptions || s.HasOptions
		hasOthers = hasOthers || !s.HasOptions && s.Compared != 1
		if s.Compared != all.Compared {
			all.Compared = -1
		}
	}
	all.Content, all.Notes = distinct(all.Content), distinct(all.Notes)
	all.HasOptions = hasOptions && !hasOthers
}

func distinct(texts []string) (first []string) {
	for _, text := range texts {
		if !slices.Contains(first, text) {
			first = append(first, text)
		}
	}
	return first
}

// reopen returns a sheet of a workbook that has just been written.
func reopen(ctx context.Context, data []byte, name string, threads int) (*xlsx.Grid, error) {
	book, err := xlsx.Open(data, source.UnpackedLimit(len(data)))
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(book.Sheets, func(s xlsx.Sheet) bool { return s.Name == name })
	return book.Read(ctx, book.Sheets[at], threads)
}
