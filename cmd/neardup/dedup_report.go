package main

import (
	"context"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/report"
)

// The most characters of a text that a report shows.
const (
	longestQuestionShown = 500
	longestDocumentShown = 160
)

// explainer turns findings into rows, for one goroutine.
type explainer struct {
	*dedupJob
	findings   []engine.Finding
	matchTexts []string
	difference.Finder
	normal, verbatim *normalize.Normalizer
	text, match      normalize.Text
	cell             []byte
}

// writeReport writes the report, and beside it the companion that review reads.
func (j *dedupJob) writeReport(ctx context.Context, outputs *publish.Set, result *engine.DedupResult) error {
	if j.report == "" {
		return nil
	}
	matchTexts, err := j.matchTexts(ctx, result.Findings)
	if err != nil {
		return err
	}
	threads, explainers := j.reading.Threads, make([]*explainer, j.reading.Threads)
	explainerOf := func(worker int) *explainer {
		if explainers[worker] == nil {
			explainers[worker] = &explainer{
				dedupJob: j, findings: result.Findings, matchTexts: matchTexts,
				normal:   normalize.New(normalize.Options{Verbatim: j.options.Verbatim, Ignore: j.options.Ignore}),
				verbatim: normalize.New(normalize.Options{Verbatim: true}),
			}
		}
		return explainers[worker]
	}
	longest, hash := longestQuestionShown, xxhash.New()
	if result.Settings.Preset == engine.Document {
		longest = longestDocumentShown
	}
	err = outputs.Write(j.report, func(w io.Writer) error {
		return report.Write(ctx, io.MultiWriter(w, hash), j.reportFormat, threads, len(result.Findings), func(worker, i int) report.Row {
			return explainerOf(worker).reportRow(i, longest)
		})
	})
	if err != nil || publish.IsStream(j.report) {
		return err
	}
	return outputs.Write(companion.PathOf(j.report), func(w io.Writer) error {
		return companion.Write(ctx, w, j.header(result.Stats, hash.Sum64()), threads, len(result.Findings), func(worker, i int) companion.Row {
			return explainerOf(worker).fullRow(i)
		})
	})
}

// matchTexts fetches the texts of the matches, which lie all over memory: in
// short loops the cache misses overlap. Where the record's own text is identical,
// it stands in, and the match is never looked at again.
func (j *dedupJob) matchTexts(ctx context.Context, findings []engine.Finding) ([]string, error) {
	texts := make([]string, len(findings))
	return texts, parallel.Ranges(ctx, j.reading.Threads, len(findings), 256, func(_, from, to int) error {
		for i := from; i < to; i++ {
			texts[i] = j.side(findings[i].Against).Text(findings[i].Match)
		}
		for i := from; i < to; i++ {
			if own := j.records.Text(findings[i].Record); own == texts[i] {
				texts[i] = own
			}
		}
		return nil
	})
}

func (j *dedupJob) header(stats engine.Stats, reportHash uint64) companion.Header {
	s := stats.Settings
	h := companion.Header{
		Command: j.command, Decisions: j.decisions, Records: stats.Records, ReportHash: reportHash,
		Preset: string(s.Preset), Shingle: s.Shingle.String(), Threshold: s.Threshold, Verbatim: s.Verbatim, Ignore: j.ignored(),
	}
	h.Directory, _ = os.Getwd()
	return h
}

func (e *explainer) fullRow(i int) companion.Row {
	f := e.findings[i]
	e.cell = e.records.AppendID(e.cell[:0], f.Record)
	idEnd := len(e.cell)
	e.cell = e.side(f.Against).AppendID(e.cell, f.Match)
	ids := string(e.cell)
	return companion.Row{
		ID: ids[:idEnd], MatchID: ids[idEnd:], Verdict: f.Verdict, Against: f.Against, Dropped: f.Dropped, Decided: f.Decided,
		Similarity: f.Similarity, Text: e.records.Text(f.Record), MatchText: e.matchTexts[i],
	}
}

func (e *explainer) reportRow(i, longest int) report.Row {
	f, full := e.findings[i], e.fullRow(i)
	row := report.Row{ID: full.ID, MatchID: full.MatchID, Verdict: f.Verdict.String(), Action: action(f), Similarity: f.Similarity}
	if f.Decided {
		row.Decision = string(engine.JudgedSame)
	}
	row.Text, row.MatchText = difference.Excerpts(full.Text, full.MatchText, longest)
	if full.Text != full.MatchText {
		// Texts that are the same differ only in what normalising takes away.
		normalizer := e.normal
		if f.Verdict == engine.Same {
			normalizer = e.verbatim
		}
		e.text, _ = normalizer.Text(e.text, full.Text) // the engine has read both
		e.match, _ = normalizer.Text(e.match, full.MatchText)
		e.cell = e.Describe(e.cell[:0], e.match, e.text, row.Text != full.Text || row.MatchText != full.MatchText)
		row.Difference = string(e.cell)
	}
	return row
}

func action(f engine.Finding) string {
	if f.Dropped {
		return "dropped"
	}
	return "held"
}
