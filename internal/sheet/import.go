// Package sheet takes decisions from a report that was filled in and saved
// again in a spreadsheet, and keeps dedup from replacing it before that.
package sheet

import (
	"context"
	"fmt"
	"os"

	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/journal"
	"github.com/neardup/neardup/internal/ledger"
)

// Result counts the filled rows of a sheet. Each is in one of the first five.
type Result struct {
	Recorded  int
	Known     int // in the decisions file already
	Overruled int // imported before, and decided otherwise since
	Repeated  int // on the same texts as an earlier row
	Futile    int // "different" on byte-identical texts, which nothing can part

	FirstFutile string // its place in the sheet
	Unchecked   int    // rows that lacked a text cell, and were found by their ids alone
	Run         companion.Header
}

// Import appends the decisions in a report to a decisions file, and notes in
// its companion, run, that they are there. If any row is in doubt, it records nothing.
func Import(ctx context.Context, run *companion.File, reportPath, decisionsPath, encoding string, threads int) (Result, error) {
	info, err := os.Stat(reportPath)
	if err != nil {
		return Result{}, err
	}
	m, err := newMatcher(run, info.ModTime())
	if err != nil {
		return Result{}, err
	}
	// Hashed first, so that a save during the import does not pass for imported.
	note := companion.Import{Encoding: encoding, Judgements: map[int]decision.Judgement{}}
	if note.SheetHash, err = hashFile(reportPath); err != nil {
		return Result{}, err
	}
	t, err := readTable(ctx, reportPath, encoding, threads)
	if err != nil {
		return Result{}, err
	}
	rulings, err := m.rulings(ctx, t)
	if err != nil {
		return Result{}, fmt.Errorf("%w\nNothing was recorded", err)
	}
	known, err := ledger.Read(ctx, decisionsPath, m.reading, threads)
	if err != nil {
		return Result{}, err
	}
	fresh, result, err := m.sift(t, rulings, known)
	if err != nil {
		return Result{}, err
	}
	if err := journal.Create(decisionsPath, run.Path); err != nil {
		return Result{}, err
	}
	if err := journal.Append(decisionsPath, fresh...); err != nil {
		return Result{}, err
	}
	for _, r := range rulings {
		note.Judgements[r.row] = r.judgement
	}
	if err := run.Note(note); err != nil {
		return Result{}, fmt.Errorf("the decisions are in %s, but dedup will not know that they were imported: %w", decisionsPath, err)
	}
	return result, nil
}

// sift returns the decisions that are new to the decisions file.
func (m *matcher) sift(t *table, rulings []ruling, known *ledger.Ledger) (fresh []decision.Decision, result Result, err error) {
	result.Run = m.Header
	said, taken := ledger.New(m.reading, len(rulings)), []ruling{{}} // by the rows so far; taken goes by serial
	for _, r := range rulings {
		d := m.Decision(&m.Rows[r.row], r.judgement)
		ruled := m.normalizer.Rule(d)
		serial, standing := said.Before(ruled).Serial, known.Before(ruled).Judgement
		earlier, repeated := taken[serial], serial > 0
		switch {
		case d.A == d.B && d.ContentA == d.ContentB && d.Judgement == decision.Different:
			if result.Futile++; result.Futile == 1 {
				result.FirstFutile = t.Place(r.record)
			}
			continue
		case repeated && earlier.judgement != r.judgement:
			return nil, Result{}, fmt.Errorf("%s says %s, but %s says %s of the same two texts; change one of them\nNothing was recorded",
				t.Place(earlier.record), earlier.judgement, t.Place(r.record), r.judgement)
		case repeated:
			result.Repeated++
		case standing == r.judgement:
			result.Known++
		case standing != "" && m.imported[r.row] == r.judgement:
			result.Overruled++
		default:
			result.Recorded++
			fresh = append(fresh, d)
		}
		said.Enter(ruled)
		if taken = append(taken, r); r.unchecked {
			result.Unchecked++
		}
	}
	return fresh, result, nil
}
