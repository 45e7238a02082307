package report

import (
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/content"
	"github.com/neardup/neardup/internal/text/difference"
	"github.com/neardup/neardup/internal/text/normalize"
	"github.com/neardup/neardup/internal/text/record"
)

// Entry is a finding with the ids of its two records, and their texts in full and as they were read.
type Entry struct {
	ID, MatchID           string
	Verdict               verdict.Verdict
	Against               bool // the match is a record of the pool
	Dropped               bool
	Decided               bool // dropped by a person's decision
	Similarity            float64
	Text, MatchText       string
	Content, MatchContent content.Cells
}

// Records returns the match and the record.
func (e *Entry) Records() (match, own record.Record) {
	match = record.Record{Text: e.MatchText, Content: e.MatchContent, InPool: e.Against}
	return match, record.Record{Text: e.Text, Content: e.Content}
}

// What becomes of a record.
const (
	Kept    = "kept" // without a finding
	Held    = "held"
	Dropped = "dropped"
)

// Action is what becomes of a record that has a finding.
func Action(dropped bool) string {
	if dropped {
		return Dropped
	}
	return Held
}

// The most characters of a text that a report shows.
const (
	longestQuestionShown = 500
	longestDocumentShown = 160
)

// Explainer turns entries into rows. It holds one goroutine's scratch memory.
type Explainer struct {
	longest          int
	judge            *judge.Judge
	differences      difference.Finder
	normal, verbatim *normalize.Normalizer
	text, match      normalize.Text
	cell             []byte
}

// NewExplainer takes how the run read its texts, and its settings.
func NewExplainer(reading *record.Source, settings pipeline.Settings) *Explainer {
	plan := pipeline.Plan{Settings: settings}
	x := &Explainer{
		longest:  longestQuestionShown,
		judge:    judge.New(reading, plan.Policy().Policy),
		normal:   normalize.New(reading.Normalize),
		verbatim: normalize.New(normalize.Options{Verbatim: true}),
	}
	if settings.Preset == pipeline.Document {
		x.longest = longestDocumentShown
	}
	return x
}

// Row returns the row of an entry, and what the judge says of its pair.
func (x *Explainer) Row(e *Entry) (Row, judge.Result) {
	match, own := e.Records()
	pair := x.judge.Explain(e.Verdict, match, own)
	row := Row{
		ID:         e.ID,
		MatchID:    e.MatchID,
		Verdict:    e.Verdict.String(),
		Action:     Action(e.Dropped),
		Similarity: e.Similarity,
		Reason:     pair.Reason(),
	}
	if e.Decided {
		row.Decision = string(decision.Same)
	}
	row.Text, row.MatchText = difference.Excerpts(own.Text, match.Text, x.longest)
	x.cell = x.cell[:0]
	if own.Text != match.Text {
		areCut := row.Text != own.Text || row.MatchText != match.Text
		x.describeTexts(match.Text, own.Text, pair.OfTexts, areCut)
	}
	row.Difference = string(x.judge.AppendDifferences(x.cell, match, own, pair.Columns))
	return row, pair
}

// describeTexts puts the difference of two texts in x.cell.
func (x *Explainer) describeTexts(match, own string, v verdict.Verdict, areCut bool) {
	if v != verdict.Same {
		x.text, _ = x.normal.Text(x.text, own) // the engine has read both
		x.match, _ = x.normal.Text(x.match, match)
	}
	// Such texts differ only in what normalising takes away.
	if v == verdict.Same || slices.Equal(x.text, x.match) {
		x.text, _ = x.verbatim.Text(x.text, own)
		x.match, _ = x.verbatim.Text(x.match, match)
	}
	x.cell = x.differences.Describe(x.cell, x.match, x.text, areCut)
}
