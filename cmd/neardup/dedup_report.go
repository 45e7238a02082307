package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/companion"
	"github.com/neardup/neardup/internal/content"
	"github.com/neardup/neardup/internal/difference"
	"github.com/neardup/neardup/internal/judge"
	"github.com/neardup/neardup/internal/normalize"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/record"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/shingle"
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
	judge            *judge.Judge
	drop             engine.Verdict
	tally            *contentTally
}

// writeReport writes the report, and beside it the companion that review reads. On
// the way it fills in the tally, unless that is nil.
func (j *dedupJob) writeReport(ctx context.Context, outputs *publish.Set, result *dedupResult, tally *contentTally) error {
	if j.report == "" && tally == nil {
		return nil
	}
	threads, state := j.reading.Threads, new(reportState)
	explainers := j.newExplainers(state, result.Settings)
	rows := report.Rows{Count: result.Findings(), Load: func(from int) (int, error) {
		for _, e := range explainers {
			e.ahead = nil
		}
		return state.load(ctx, &j.job, result, from)
	}}
	longest, hash := longestQuestionShown, xxhash.New()
	if result.Settings.Preset == engine.Document {
		longest = longestDocumentShown
	}
	render := func(w io.Writer) error {
		err := report.Write(ctx, io.MultiWriter(w, hash), cmp.Or(j.reportFormat, report.CSV), threads, rows, func(worker, i int) report.Row {
			return explainers[worker].reportRow(i-state.first, longest)
		})
		for k := 0; k < len(explainers) && tally != nil; k++ {
			tally.add(explainers[k].tally)
		}
		return err
	}
	if j.report == "" {
		return render(io.Discard)
	}
	err := outputs.Write(j.report, render)
	if err != nil || publish.IsStream(j.report) {
		return err
	}
	return outputs.Write(companion.PathOf(j.report), func(w io.Writer) error {
		return companion.Write(ctx, w, j.header(result.Stats, hash.Sum64()), threads, rows, func(worker, i int) companion.Row {
			return explainers[worker].fullRow(i - state.first)
		})
	})
}

func (j *dedupJob) newExplainers(state *reportState, s engine.Settings) []*explainer {
	spelling := normalize.Options{Verbatim: s.Verbatim, Ignore: j.options.Ignore}
	reading := record.Reading(spelling, shingle.Spec(s.Shingle), s.LongestText, j.options.Rules)
	reading.Kernel, reading.Columns = asm.Best(), content.NewColumns(j.records.ContentColumns(), j.pool.ContentColumns())
	explainers := make([]*explainer, j.reading.Threads)
	for worker := range explainers {
		explainers[worker] = &explainer{
			reportState: state,
			normal:      normalize.New(spelling),
			verbatim:    normalize.New(normalize.Options{Verbatim: true}),
			judge:       judge.New(&reading, judge.Policy{Threshold: shingle.Threshold(s.Threshold), Conflicts: s.Conflicts}),
			drop:        s.Drop,
			tally:       newContentTally(nil),
		}
	}
	return explainers
}

type textPair struct {
	own, match record.Record
	ends       byte // read only to bring the texts into the cache
}

// texts returns those of a finding. They lie all over memory, so it fetches many
// at a time, in short loops in which the cache misses overlap.
func (e *explainer) texts(i int) textPair {
	if i < e.aheadFrom || i >= e.aheadFrom+len(e.ahead) {
		e.ahead, e.aheadFrom = e.ahead[:0], i
		for k := i; k < min(i+64, len(e.findings)); k++ {
			own, match := e.refs(k)
			p := textPair{own: e.records.record(2*k, own)}
			if p.match = p.own; !e.reported || !e.identical[k] {
				p.match = e.records.record(2*k+1, match)
			}
			e.ahead = append(e.ahead, p)
		}
		for k, p := range e.ahead { // a text with a finding is never empty
			e.ahead[k].ends = p.own.Text[0] ^ p.own.Text[len(p.own.Text)-1] ^ p.match.Text[0] ^ p.match.Text[len(p.match.Text)-1]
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
	if h.Agree = j.records.ContentColumns(); h.Agree != nil {
		h.AgainstAgree = j.pool.ContentColumns()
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
		Similarity: f.Similarity, Text: texts.own.Text, MatchText: texts.match.Text,
		Content: texts.own.Content, MatchContent: texts.match.Content,
	}
}

func (e *explainer) reportRow(i, longest int) report.Row {
	f, full := e.findings[i], e.fullRow(i)
	row := report.Row{ID: full.ID, MatchID: full.MatchID, Verdict: f.Verdict.String(), Action: fateOf(&f).String(), Similarity: f.Similarity}
	if f.Decided {
		row.Decision = string(engine.JudgedSame)
	}
	row.Text, row.MatchText = difference.Excerpts(full.Text, full.MatchText, longest)
	match, own := full.Records()
	e.identical[i] = own.Text == match.Text && own.Content == match.Content
	pair := e.judge.Explain(f.Verdict, match, own)
	row.Reason = pair.Reason()
	if !f.Dropped && len(pair.Columns) > 0 && pair.OfTexts >= e.drop {
		e.tally.count(pair.Columns)
	}
	e.cell = e.cell[:0]
	if own.Text != match.Text {
		e.describeTexts(match.Text, own.Text, pair.OfTexts, row.Text != own.Text || row.MatchText != match.Text)
	}
	row.Difference = string(e.judge.AppendDifferences(e.cell, match, own, pair.Columns))
	return row
}

// describeTexts puts the difference of two texts in e.cell.
func (e *explainer) describeTexts(match, own string, v engine.Verdict, areCut bool) {
	if v != engine.Same {
		e.text, _ = e.normal.Text(e.text, own) // the engine has read both
		e.match, _ = e.normal.Text(e.match, match)
	}
	// Such texts differ only in what normalising takes away.
	if v == engine.Same || slices.Equal(e.text, e.match) {
		e.text, _ = e.verbatim.Text(e.text, own)
		e.match, _ = e.verbatim.Text(e.match, match)
	}
	e.cell = e.Describe(e.cell, e.match, e.text, areCut)
}
