package report

import (
	"slices"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/decision/likelihood"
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
	ID, MatchID             string
	Verdict                 verdict.Verdict
	Against                 bool // the match is a record of the pool
	Dropped                 bool
	Decided                 bool // dropped by a person's decision
	Similarity              float64
	Text, MatchText         string
	Content, MatchContent   content.Cells
	Position, MatchPosition int // in keep order, after the pool
}

// EntryOf is an entry for two records, without their names.
func EntryOf(match, own record.Record, v verdict.Verdict) Entry {
	return Entry{
		Verdict: v, Against: match.InPool,
		Text: own.Text, MatchText: match.Text,
		Content: own.Content, MatchContent: match.Content,
	}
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
	forms            [2]normalize.Text
	cell             []byte
	model            *likelihood.Model
	extractor        likelihood.Extractor
	features         likelihood.Features
}

// NewExplainer takes how the run read its texts, and its settings, and what the likelihood goes by.
func NewExplainer(
	reading *record.Source, settings pipeline.Settings, rarity *likelihood.Rarity, model *likelihood.Model,
) *Explainer {
	plan := pipeline.Plan{Settings: settings}
	x := &Explainer{
		longest:   longestQuestionShown,
		judge:     judge.New(reading, plan.Policy().Policy),
		normal:    reading.NewNormalizer(reading.Normalize),
		verbatim:  reading.NewNormalizer(normalize.Options{Verbatim: true}),
		model:     model,
		extractor: likelihood.Extractor{Rarity: rarity},
	}
	if settings.Preset == pipeline.Document {
		x.longest = longestDocumentShown
	}
	return x
}

// Row returns the row of an entry, and what the judge says of its pair.
func (x *Explainer) Row(e *Entry) (Row, judge.Result) {
	match, own := e.Records()
	pair := x.judge.Explain(e.Verdict, e.Similarity, match, own)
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
	if !e.Dropped {
		row.Likelihood = x.likelihood(e, &pair)
	}
	row.Text, row.MatchText = difference.Excerpts(own.Text, match.Text, x.longest)
	x.cell = x.cell[:0]
	if own.Text != match.Text {
		areCut := row.Text != own.Text || row.MatchText != match.Text
		x.describeTexts(match.Text, own.Text, &pair, areCut)
	}
	row.Difference = string(x.judge.AppendDifferences(x.cell, match, own, pair.Columns))
	return row, pair
}

// likelihood leaves the normal forms in the pair.
func (x *Explainer) likelihood(e *Entry, pair *judge.Result) float64 {
	if pair.NormalForms == nil {
		pair.NormalForms = x.read(x.normal, e.MatchText, e.Text)
	}
	x.extractor.Extract(&x.features, pair.NormalForms[0], pair.NormalForms[1], pair)
	return x.model.Of(&x.features)
}

// describeTexts puts the difference of two texts in x.cell.
func (x *Explainer) describeTexts(match, own string, pair *judge.Result, areCut bool) {
	forms := pair.NormalForms
	if forms == nil && pair.OfTexts != verdict.Same {
		forms = x.read(x.normal, match, own)
	}
	// Such texts differ only in what normalising takes away.
	if forms == nil || slices.Equal(forms[0], forms[1]) {
		forms = x.read(x.verbatim, match, own)
	}
	x.cell = x.differences.Describe(x.cell, forms[0], forms[1], areCut)
}

// read passes over errors, since the engine has read both texts.
func (x *Explainer) read(n *normalize.Normalizer, match, own string) *[2]normalize.Text {
	x.forms[0], _ = n.Text(x.forms[0], match)
	x.forms[1], _ = n.Text(x.forms[1], own)
	return &x.forms
}
