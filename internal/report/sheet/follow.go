package sheet

import (
	"context"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/text/record"
)

// following returns decisions for the records that an earlier one dropped for a keeper that
// the sheet now drops too. Nothing is dropped through a chain, so they would come back.
func (m *matcher) following(
	ctx context.Context, filled []filledRow, known []decision.Decision, threads int,
) (following []decision.Decision, _ error) {
	goesFor, isFilled := map[record.Record]*report.Entry{}, map[int]bool{}
	for _, r := range filled {
		isFilled[r.row] = true
		if row := &m.Rows[r.row]; r.judgement == decision.Same && !row.Dropped {
			_, own := row.Records()
			goesFor[own] = row
		}
	}
	var candidates []decision.Decision
	var records record.List // for each: the former keeper, the new one, and the record
	for i, row := range m.Rows {
		former, own := row.Records()
		if above := goesFor[former]; above != nil && row.Decided && !isFilled[i] {
			row.MatchText, row.MatchContent, row.Verdict = above.MatchText, above.MatchContent, above.Verdict
			d := m.Decision(&row, decision.Same)
			d.Keep, d.Inferred = decision.KeepA, true
			candidates = append(candidates, d)
			records = append(records, former, d.Record(decision.KeepA), own)
		}
	}
	if candidates == nil {
		return nil, nil
	}
	applied, err := decision.Apply(ctx, m.reading, threads, records, known)
	if err != nil {
		return nil, err
	}
	for k, d := range candidates {
		former, keeper, own := 3*k, 3*k+1, 3*k+2
		stillGoes := applied.OnPair(former, keeper).Judgement == decision.Same &&
			applied.OnPair(former, own).Judgement != decision.Different
		if stillGoes && applied.OnPair(keeper, own).Judgement == "" {
			following = append(following, d)
		}
	}
	return following, nil
}
