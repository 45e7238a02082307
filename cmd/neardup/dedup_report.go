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
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/report"
)

// The most characters of a text that a report shows.
const (
	longestQuestionShown = 500
	longestDocumentShown = 160
)

// reportState is what the explainers of one report share: a window of the findings.
type reportState struct {
	first     int
	findings  []engine.Finding
	records   *lookup
	identical []bool // by finding: noted for the report, so that the companion need not fetch the match
	reported  bool   // the report is written, and identical complete
}

func (s *reportState) refs(k int) (record, match ref) {
	f := &s.findings[k]
	return ref(f.Record), refTo(f.Match, f.Against)
}

// load moves the window. A report that fits in one is looked up once, for the companion too.
func (s *reportState) load(ctx context.Context, j *job, result *dedupResult, from int) (to int, err error) {
	if s.reported = s.records != nil && s.first == from; s.reported {
		return from + len(s.findings), nil
	}
	*s = reportState{first: from}
	if s.findings, _, err = result.Read(from, from+j.windowRows(result.Findings()-from, true)); err != nil {
		return 0, err
	}
	records, rows, err := j.lookUp(ctx, len(s.findings), true, s.refs)
	s.findings, s.records, s.identical = s.findings[:rows], records, make([]bool, rows)
	return from + rows, err
}

// explainer turns findings into rows, for one goroutine.
type explainer struct {
	*reportState
	ahead     []textPair // of the findings from aheadFrom on
	aheadFrom int
	difference.Finder
	normal, verbatim *normalize.Normalizer
	text, match      normalize.Text
	cell             []byte
}

// writeReport writes the report, and beside it the companion that review reads.
func (j *dedupJob) writeReport(ctx context.Context, outputs *publish.Set, result *dedupResult) error {
	if j.report == "" {
		return nil
	}
	threads, explainers := j.reading.Threads, make([]*explainer, j.reading.Threads)
	state := new(reportState)
	rows := report.Rows{Count: result.Findings(), Load: func(from int) (int, error) {
		clear(explainers)
		return state.load(ctx, &j.job, result, from)
	}}
	explainerOf := func(worker int) *explainer {
		if explainers[worker] == nil {
			explainers[worker] = &explainer{
				reportState: state,
				normal:      normalize.New(normalize.Options{Verbatim: j.options.Verbatim, Ignore: j.options.Ignore}),
				verbatim:    normalize.New(normalize.Options{Verbatim: true}),
			}
		}
		return explainers[worker]
	}
	longest, hash := longestQuestionShown, xxhash.New()
	if result.Settings.Preset == engine.Document {
		longest = longestDocumentShown
	}
	err := outputs.Write(j.report, func(w io.Writer) error {
		return report.Write(ctx, io.MultiWriter(w, hash), j.reportFormat, threads, rows, func(worker, i int) report.Row {
			return explainerOf(worker).reportRow(i-state.first, longest)
		})
	})
	if err != nil || publish.IsStream(j.report) {
		return err
	}
	return outputs.Write(companion.PathOf(j.report), func(w io.Writer) error {
		return companion.Write(ctx, w, j.header(result.Stats, hash.Sum64()), threads, rows, func(worker, i int) companion.Row {
			return explainerOf(worker).fullRow(i - state.first)
		})
	})
}

type textPair struct {
	text, match string
	ends        byte // read only to bring the texts into the cache
}

// texts returns those of a finding. They lie all over memory, so it fetches many
// at a time, in short loops in which the cache misses overlap.
func (e *explainer) texts(i int) textPair {
	if i < e.aheadFrom || i >= e.aheadFrom+len(e.ahead) {
		e.ahead, e.aheadFrom = e.ahead[:0], i
		for k := i; k < min(i+64, len(e.findings)); k++ {
			record, match := e.refs(k)
			p := textPair{text: e.records.text(2*k, record)}
			if p.match = p.text; !e.reported || !e.identical[k] {
				p.match = e.records.text(2*k+1, match)
			}
			e.ahead = append(e.ahead, p)
		}
		for k, p := range e.ahead { // a text with a finding is never empty
			e.ahead[k].ends = p.text[0] ^ p.text[len(p.text)-1] ^ p.match[0] ^ p.match[len(p.match)-1]
		}
	}
	return e.ahead[i-e.aheadFrom]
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
	f, texts := e.findings[i], e.texts(i)
	record, match := e.refs(i)
	e.cell = e.records.appendID(e.cell[:0], 2*i, record)
	idEnd := len(e.cell)
	e.cell = e.records.appendID(e.cell, 2*i+1, match)
	ids := string(e.cell)
	return companion.Row{
		ID: ids[:idEnd], MatchID: ids[idEnd:], Verdict: f.Verdict, Against: f.Against, Dropped: f.Dropped, Decided: f.Decided,
		Similarity: f.Similarity, Text: texts.text, MatchText: texts.match,
	}
}

func (e *explainer) reportRow(i, longest int) report.Row {
	f, full := e.findings[i], e.fullRow(i)
	row := report.Row{ID: full.ID, MatchID: full.MatchID, Verdict: f.Verdict.String(), Action: fateOf(&f).String(), Similarity: f.Similarity}
	if f.Decided {
		row.Decision = string(engine.JudgedSame)
	}
	row.Text, row.MatchText = difference.Excerpts(full.Text, full.MatchText, longest)
	if e.identical[i] = full.Text == full.MatchText; !e.identical[i] {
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
