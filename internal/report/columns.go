package report

import (
	"strings"

	"github.com/neardup/neardup/internal/decision"
)

// Row explains why one record was dropped or held. An Explainer fills it in.
type Row struct {
	ID, MatchID, Verdict, Action string
	Similarity                   float64
	Difference, Text, MatchText  string
	Decision                     string  // "same" where a person's decision dropped the record
	Reason                       string  // for the verdict
	Likelihood                   float64 // only of a held record
}

// The names of the columns that a filled-in report is read by.
const (
	IDColumn         = "id"
	MatchIDColumn    = "match_id"
	ActionColumn     = "action"
	DifferenceColumn = "difference"
	TextColumn       = "text"
	MatchTextColumn  = "match_text"
	DecisionColumn   = "decision"
)

// Every format goes by this table. Scripts count on the order, so a new column comes last.
var reportTable = table[Row]{sheet: "report", what: "report", columns: []column[Row]{
	{name: IDColumn, width: 14, text: func(r *Row) string { return r.ID }},
	{name: MatchIDColumn, width: 14, text: func(r *Row) string { return r.MatchID }},
	{name: "verdict", width: 10, text: func(r *Row) string { return r.Verdict }},
	{name: ActionColumn, width: 10, text: func(r *Row) string { return r.Action }},
	{name: "similarity", width: 11, number: similarityOf},
	{name: DifferenceColumn, width: 28, text: func(r *Row) string { return Divided(r.Difference) }},
	{name: TextColumn, width: 60, text: func(r *Row) string { return Divided(r.Text) }},
	{name: MatchTextColumn, width: 60, text: func(r *Row) string { return Divided(r.MatchText) }},
	{name: DecisionColumn, width: 12, choices: decisionChoices, text: func(r *Row) string { return r.Decision }},
	{name: "reason", width: 32, text: func(r *Row) string { return r.Reason }},
	{name: "likelihood", width: 12, number: likelihoodOf},
}}

// What a person may write in the decision column, besides a judgement.
const (
	NewRecord = "new" // neither dropped nor held, whatever it matches
	Undecided = "?"
)

var decisionChoices = []string{
	string(decision.Same), string(decision.Different), NewRecord, Undecided, "重复", "不同", "新题", "待定",
}

func similarityOf(dst []byte, r *Row) []byte { return appendSimilarity(dst, r.Similarity) }

func likelihoodOf(dst []byte, r *Row) []byte {
	if r.Action != Held {
		return dst
	}
	return appendSimilarity(dst, r.Likelihood)
}

// Divider stands between the columns of a text, for the U+001F that joins them.
// The legacy Chinese encodings have it too.
const Divider = '│'

// Divided puts it there.
func Divided(text string) string {
	if strings.IndexByte(text, '\x1f') < 0 {
		return text
	}
	return strings.ReplaceAll(text, "\x1f", " "+string(Divider)+" ")
}
