// Package sheet takes decisions from a report that was filled in and saved
// again in a spreadsheet, and keeps dedup from replacing it before that.
package sheet

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/journal"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/record"
)

// Result counts the filled rows of a sheet. Each is in one of the first five.
type Result struct {
	Recorded  int
	Known     int // in the decisions file already
	Overruled int // imported before, and decided otherwise since
	Repeated  int // on the same texts as an earlier row
	Futile    int // "different" on byte-identical texts, which nothing can part

	Undecided int // rows that are marked so, and are in none of those
	Following int // records that were dropped for one that the sheet drops, and follow it

	Reversing   []string // the places of the recorded rows that say the opposite of an earlier decision
	FirstFutile string   // its place in the sheet
	Unchecked   int      // rows that lacked a text cell, and were found by their ids alone
	Run         companion.Header
}

// Import appends the decisions in a report to a decisions file, and notes in
// its companion, run, that they are there. If any row is in doubt, it records nothing.
func Import(
	ctx context.Context, run *companion.File, reportPath, decisionsPath, encoding string, threads int,
) (Result, error) {
	info, err := os.Stat(reportPath)
	if err != nil {
		return Result{}, err
	}
	m, err := newMatcher(run, info.ModTime(), threads)
	if err != nil {
		return Result{}, err
	}
	// Hashed first, so that a save during the import does not pass for imported.
	note := companion.Import{Encoding: encoding, Judgements: map[int]decision.Judgement{}}
	note.SheetHash, err = hashFile(reportPath)
	if err != nil {
		return Result{}, err
	}
	t, err := readTable(ctx, reportPath, encoding, threads)
	if err != nil {
		return Result{}, err
	}
	filledRows, err := m.filledRows(ctx, t)
	if err != nil {
		return Result{}, fmt.Errorf("%w\nNothing was recorded", err)
	}
	known, err := journal.ReadIfAny(ctx, decisionsPath, threads)
	if err != nil {
		return Result{}, err
	}
	pairs, err := m.pairsOf(ctx, filledRows, known, threads)
	if err != nil {
		return Result{}, err
	}
	fresh, result, err := m.sift(t, pairs)
	if err != nil {
		return Result{}, err
	}
	following, err := m.following(ctx, filledRows, known, fresh, threads)
	if err != nil {
		return Result{}, err
	}
	fresh = append(fresh, following...)
	result.Undecided, result.Following = t.undecided, len(following)
	if err := journal.Create(decisionsPath, run.Path); err != nil {
		return Result{}, err
	}
	if err := journal.Append(decisionsPath, fresh...); err != nil {
		return Result{}, err
	}
	for _, r := range filledRows {
		if r.row < len(run.Rows) {
			note.Judgements[r.row] = r.judgement
		}
	}
	if err := run.Note(note); err != nil {
		return Result{}, fmt.Errorf("the decisions are in %s, but dedup will not know that they were imported: %w",
			decisionsPath, err)
	}
	return result, nil
}

// filledPair is a filled row, as a run would see it.
type filledPair struct {
	filledRow
	decision decision.Decision
	subject  [2]int             // equal for rows that are about the same two records
	standing decision.Judgement // in the decisions file, or "" if that has never had any
	asNew    *decision.Decision // that calls the record new, if one is in force
}

func (m *matcher) pairsOf(
	ctx context.Context, rows []filledRow, known []decision.Decision, threads int,
) ([]filledPair, error) {
	pairs, all := make([]filledPair, len(rows)), slices.Clone(known)
	var records record.List
	numbers := map[record.Record]int{}
	for k, r := range rows {
		pairs[k] = filledPair{filledRow: r, decision: m.Decision(&m.rows[r.row], r.judgement)}
		all = append(all, pairs[k].decision)
		for _, side := range []decision.Side{decision.KeepA, decision.KeepB} {
			own := pairs[k].decision.Record(side)
			if _, met := numbers[own]; !met {
				numbers[own] = len(records)
				records = append(records, own)
			}
		}
	}
	before, beforeErr := decision.Apply(ctx, m.reading, threads, records, known)
	after, afterErr := decision.Apply(ctx, m.reading, threads, records, all)
	// A decision that leaves two copies one record gives no ruling.
	onCopies := map[[2]record.Record]decision.Judgement{}
	for _, d := range known {
		if !d.IsWide() && !d.OnRecord {
			onCopies[d.Pair()] = d.Judgement
		}
	}
	for k := range pairs {
		p, sides := &pairs[k], pairs[k].decision.Pair()
		a, b := numbers[sides[0]], numbers[sides[1]]
		p.standing = cmp.Or(before.OnPair(a, b).Judgement, onCopies[sides])
		if after.Original(a) != after.Original(b) {
			a, b = after.Original(a), after.Original(b)
		}
		p.subject = [2]int{min(a, b), max(a, b)}
		calledNew := m.Decision(&m.rows[p.row], report.NewRecord)
		own := numbers[calledNew.Record(decision.KeepA)]
		if ruling := before.OnPair(own, own); ruling.Settles() {
			p.standing, p.asNew = report.NewRecord, &known[ruling.Decision]
		}
	}
	return pairs, cmp.Or(beforeErr, afterErr)
}

// sift returns the decisions that are new to the decisions file.
func (m *matcher) sift(t *table, pairs []filledPair) (fresh []decision.Decision, result Result, err error) {
	result.Run = m.Header
	said := map[[2]int]filledRow{} // by the rows so far
	for _, r := range pairs {
		d, standing := r.decision, r.standing
		earlier, repeated := said[r.subject]
		switch {
		case d.A == d.B && d.ContentA == d.ContentB && d.Judgement == decision.Different:
			result.Futile++
			if result.Futile == 1 {
				result.FirstFutile = t.Place(r.record)
			}
			continue
		case repeated && (earlier.judgement == decision.Same) != (r.judgement == decision.Same):
			return nil, Result{},
				fmt.Errorf("%s says %s, but %s says %s of the same two texts; change one of them\nNothing was recorded",
					t.Place(earlier.record), earlier.judgement, t.Place(r.record), r.judgement)
		case repeated && earlier.judgement == r.judgement:
			result.Repeated++
		case standing == r.judgement:
			result.Known++
		case standing != "" && m.imported[r.row] == r.judgement:
			result.Overruled++
		default:
			result.Recorded++
			if standing != "" && standing != decision.Open &&
				(standing == decision.Same) != (r.judgement == decision.Same) {
				result.Reversing = append(result.Reversing, t.Place(r.record))
			}
			if r.asNew != nil {
				fresh = append(fresh, r.asNew.TakenBack())
			}
			fresh = append(fresh, d)
		}
		said[r.subject] = r.filledRow
		if r.unchecked {
			result.Unchecked++
		}
	}
	return fresh, result, nil
}
