package report

import (
	"context"
	"io"
)

// ContaminationRow explains why decontaminate removed one record.
type ContaminationRow struct {
	ID, MatchID string
	Coverage    float64
	Passage     string // of the record
	MatchText   string // the item
	Benchmark   string
	Items       int // all that the record contains
}

// CoverageColumn tells this report from that of dedup.
const CoverageColumn = "coverage"

// longestShown is the most characters of a passage or an item.
const longestShown = 2000

var contaminationTable = table[ContaminationRow]{sheet: "report", what: "report", columns: []column[ContaminationRow]{
	{name: IDColumn, width: 14, text: func(r *ContaminationRow) string { return r.ID }},
	{name: MatchIDColumn, width: 24, text: func(r *ContaminationRow) string { return r.MatchID }},
	{name: CoverageColumn, width: 11, number: func(dst []byte, r *ContaminationRow) []byte {
		return appendSimilarity(dst, r.Coverage)
	}},
	{name: "passage", width: 60, text: func(r *ContaminationRow) string { return Excerpt(r.Passage, longestShown) }},
	{name: MatchTextColumn, width: 60, text: func(r *ContaminationRow) string {
		return Excerpt(r.MatchText, longestShown)
	}},
	{name: "benchmark", width: 24, text: func(r *ContaminationRow) string { return r.Benchmark }},
	wholeColumn("item_count", func(r *ContaminationRow) int64 { return int64(r.Items) }),
}}

// WriteContamination is Write for the report of decontaminate.
func WriteContamination(
	ctx context.Context, w io.Writer, f Format, threads int, rows Rows, row func(i int) ContaminationRow,
) error {
	return contaminationTable.write(ctx, w, f, threads, rows, func(_, i int) ContaminationRow { return row(i) })
}
