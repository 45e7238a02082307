package sheet

import (
	"context"
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/forecast"
)

// following returns decisions for the records that are dropped for a keeper that the sheet now
// drops too. It takes the decisions so far, and the fresh ones of the sheet.
func (m *matcher) following(
	ctx context.Context, filled []filledRow, known, fresh []decision.Decision, threads int,
) (following []decision.Decision, _ error) {
	isSame := func(d decision.Decision) bool { return d.Judgement == decision.Same }
	if len(known) == 0 || !slices.ContainsFunc(fresh, isSame) {
		return nil, nil
	}
	f, err := forecast.New(ctx, m.File, threads)
	if err == nil { // with all that the sheet keeps, but nothing yet that it drops
		err = f.Reset(ctx, slices.Concat(known, slices.DeleteFunc(slices.Clone(fresh), isSame)))
	}
	if err != nil {
		return nil, err
	}
	goesFor := map[uint32]uint32{}
	isFresh := map[decision.Decision]bool{}
	for _, d := range fresh {
		isFresh[d] = true
	}
	for _, r := range filled {
		row := &m.rows[r.row]
		if r.judgement == decision.Same && isFresh[m.Decision(row, decision.Same)] {
			goesFor[f.At(row.Position)] = f.At(row.MatchPosition)
		}
	}
	for _, i := range f.All() {
		fate := f.Fate(i)
		stays, keeperGoes := goesFor[fate.Leader]
		if _, goesItself := goesFor[i]; keeperGoes && !goesItself && fate.Decided && f.Follows(i, fate.Leader, stays) {
			row := report.EntryOf(f.Records[stays].Record, f.Records[i].Record, verdict.Similar)
			d := m.Decision(&row, decision.Same)
			d.Inferred = true
			following = append(following, d)
		}
	}
	return following, nil
}
