package main

import (
	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/report"
)

// The most characters of a text that a report shows.
const (
	longestQuestionShown = 500
	longestDocumentShown = 160
)

// explainer holds one goroutine's scratch memory for report rows.
type explainer struct {
	difference.Finder
	normal, verbatim *normalize.Normalizer
	text, match      normalize.Text
	cells            []byte
}

// reportRows returns the function that explains each finding.
func (j *dedupJob) reportRows(result *engine.DedupResult) func(worker, i int) report.Row {
	explainers := make([]*explainer, j.reading.Threads)
	longest := longestQuestionShown
	if result.Settings.Preset == engine.Document {
		longest = longestDocumentShown
	}
	return func(worker, i int) report.Row {
		if explainers[worker] == nil {
			explainers[worker] = &explainer{
				normal:   normalize.New(normalize.Options{Verbatim: j.options.Verbatim, Ignore: j.options.Ignore}),
				verbatim: normalize.New(normalize.Options{Verbatim: true}),
			}
		}
		e, f := explainers[worker], result.Findings[i]
		row := report.Row{Verdict: f.Verdict.String(), Action: "held", Similarity: f.Similarity}
		if f.Dropped {
			row.Action = "dropped"
		}
		text, match := j.records.Text(f.Record), j.records.Text(f.Match)
		row.Text, row.MatchText = difference.Excerpts(text, match, longest)

		e.cells = j.records.AppendID(e.cells[:0], f.Record)
		idEnd := len(e.cells)
		e.cells = j.records.AppendID(e.cells, f.Match)
		matchIDEnd := len(e.cells)
		if text != match {
			// Texts that are the same differ only in what normalising takes away.
			normalizer := e.normal
			if f.Verdict == engine.Same {
				normalizer = e.verbatim
			}
			e.text, _ = normalizer.Text(e.text, text) // the engine has read both
			e.match, _ = normalizer.Text(e.match, match)
			e.cells = e.Describe(e.cells, e.match, e.text, row.Text != text || row.MatchText != match)
		}
		cells := string(e.cells)
		row.ID, row.MatchID, row.Difference = cells[:idEnd], cells[idEnd:matchIDEnd], cells[matchIDEnd:]
		return row
	}
}
