package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/report"
)

// A table is the rows of a sheet whose decision cell is filled.
type table struct {
	*corpus.Loaded
	entries   []entry
	undecided int // rows that are marked so, and have no entry
}

// An entry holds cells as the spreadsheet saved them.
type entry struct {
	record          int
	decision        string
	id, matchID     string
	text, matchText string // empty if the column is gone
	difference      string
	dropped         bool // by the run that wrote the sheet
}

// readTable fails with corpus.ErrColumns if the file lacks the ids or the decision.
func readTable(ctx context.Context, path, encoding string, threads int) (*table, error) {
	t, opts := new(table), corpus.Options{Encoding: encoding, Threads: threads}
	var err error
	// Counting down, the first set of optional columns that can be read is all that the sheet has.
	const required = 3
	names := [...]string{
		report.MatchIDColumn, report.IDColumn, report.DecisionColumn,
		report.DifferenceColumn, report.ActionColumn, report.MatchTextColumn, report.TextColumn,
	}
	for set := 1<<(len(names)-required) - 1; set >= 0; set-- {
		opts.Text = nil
		for i, name := range names {
			if i < required || set>>(i-required)&1 != 0 {
				opts.Text = append(opts.Text, name)
			}
		}
		t.Loaded, err = corpus.ReadColumns(ctx, path, opts)
		if !errors.Is(err, corpus.ErrColumns) {
			break
		}
	}
	if errors.Is(err, corpus.ErrColumns) {
		return nil, fmt.Errorf("%s: %w; the header must name id, match_id and decision, once each", path, err)
	} else if err != nil {
		return nil, err
	}
	cells := make([]string, len(opts.Text))
	cell := func(name string) string {
		if at := slices.Index(opts.Text, name); at >= 0 {
			return cells[at]
		}
		return ""
	}
	for i := range t.Len() {
		t.Cells(i, cells)
		e := entry{
			record:     i,
			decision:   cell(report.DecisionColumn),
			id:         cell(report.IDColumn),
			matchID:    cell(report.MatchIDColumn),
			text:       cell(report.TextColumn),
			matchText:  cell(report.MatchTextColumn),
			difference: cell(report.DifferenceColumn),
			dropped:    cell(report.ActionColumn) == report.Dropped,
		}
		// Tables that were pasted together repeat the header.
		isHeader := e.decision == report.DecisionColumn && e.matchID == report.MatchIDColumn
		switch {
		case squeeze(e.decision) == "" || isHeader:
		case meaningOf(e.decision) == report.Undecided:
			t.undecided++
		default:
			t.entries = append(t.entries, e)
		}
	}
	return t, nil
}

func hashFile(path string) (uint64, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	hash := xxhash.New()
	// Without the wrapper, the file would copy itself through a smaller buffer.
	_, err = io.CopyBuffer(hash, struct{ io.Reader }{f}, make([]byte, 256<<10))
	return hash.Sum64(), err
}
