package job

import (
	"cmp"
	"context"
	"io"

	"github.com/cespare/xxhash/v2"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/report/companion"
	"github.com/neardup/neardup/internal/text/record"
)

// window is the findings that the report's writers are at, with their records.
type window struct {
	first     int
	findings  []engine.Finding
	positions [][2]int // only for the companion
	records   lookup
	// identical is noted for each finding by the report, so that the companion need not fetch its match.
	identical []bool
	reported  bool // the report is written, and identical complete
}

func (w *window) refs(k int) (own, match record.Ref) {
	f := &w.findings[k]
	return record.Ref(f.Record), record.RefTo(f.Match, f.Against)
}

// moveTo returns where the window ends. A report that fits in one is looked up once, for the companion too.
func (w *window) moveTo(ctx context.Context, found result, from int) (to int, err error) {
	w.reported = w.records != nil && w.first == from
	if w.reported {
		return from + len(w.findings), nil
	}
	*w = window{first: from}
	w.findings, _, err = found.Read(from, from+found.windowRows(found.Findings()-from, true))
	if err != nil {
		return 0, err
	}
	records, count, err := found.lookUp(ctx, rows{len(w.findings), w.refs}, true)
	w.records = records
	w.findings = w.findings[:count]
	w.identical = make([]bool, count)
	return from + count, err
}

// rowMaker turns the findings of the window into rows, for one goroutine.
type rowMaker struct {
	*window
	explainer *report.Explainer
	drop      engine.Verdict
	tally     *ContentTally

	ahead     []recordPair // of the findings from aheadFrom on
	aheadFrom int
	ids       []byte
}

type recordPair struct {
	own, match record.Record
	ends       byte // read only to bring the texts into the cache
}

// writeReport writes the report, and beside it the companion that review reads. On
// the way it fills in the tally, unless that is nil.
func (j *dedupJob) writeReport(ctx context.Context, outputs *publish.Set, found result, tally *ContentTally) error {
	if j.report == "" && tally == nil {
		return nil
	}
	threads, current := j.Reading.Threads, new(window)
	settings := found.stats().Settings
	reading := j.readingOf(settings)
	rarity, model, err := j.learn(ctx, found, reading)
	if err != nil {
		return err
	}
	makers := make([]*rowMaker, threads)
	for worker := range makers {
		explainer := report.NewExplainer(reading, settings, rarity, model)
		makers[worker] = &rowMaker{
			window:    current,
			explainer: explainer,
			drop:      settings.Drop,
			tally:     newContentTally(nil),
		}
	}
	rows := report.Rows{Count: found.Findings(), Load: func(from int) (int, error) {
		for _, maker := range makers {
			maker.ahead = nil
		}
		return current.moveTo(ctx, found, from)
	}}
	hash := xxhash.New()
	render := func(w io.Writer) error {
		row := func(worker, i int) report.Row { return makers[worker].row(i - current.first) }
		err := report.Write(ctx, io.MultiWriter(w, hash), cmp.Or(j.reportFormat, report.CSV), threads, rows, row)
		for k := 0; k < len(makers) && tally != nil; k++ {
			tally.add(makers[k].tally)
		}
		return err
	}
	if j.report == "" {
		return render(io.Discard)
	}
	writeCompanion := func(w io.Writer) error {
		contents := companion.Contents{Header: j.header(found.stats(), hash.Sum64()), Rarity: rarity}
		contents.Rows, contents.Row = withPositions(rows, current, found), func(worker, i int) report.Entry {
			k := i - current.first
			entry := makers[worker].entry(k)
			entry.Position, entry.MatchPosition = current.positions[k][0], current.positions[k][1]
			return entry
		}
		contents.Bystanders, contents.Bystander = bystandersOf(ctx, found)
		return contents.Write(ctx, w, threads)
	}
	return outputs.Write(j.report, func(w io.Writer) error {
		if err := render(w); err != nil || publish.IsStream(j.report) {
			return err
		}
		// The report is synced only after this, so nothing waits while the disk takes it.
		return outputs.Write(companion.PathOf(j.report), writeCompanion)
	})
}

// readingOf returns how the search has read its texts.
func (j *dedupJob) readingOf(settings engine.Settings) *record.Source {
	spec := pipeline.Spec(j.Options)
	settings.Kernel, _ = spec.Machine() // the search may have run on another
	reading := spec.Reading(settings)
	reading.Columns, reading.Wording.HasOptions = j.columns(), j.records.HasOptions()
	return reading.Of(nil, 0, j.Reading.Threads)
}

// recordsOf returns those of a finding. They lie all over memory, so it fetches many
// at a time, in short loops in which the cache misses overlap.
func (m *rowMaker) recordsOf(i int) recordPair {
	if m.aheadFrom <= i && i < m.aheadFrom+len(m.ahead) {
		return m.ahead[i-m.aheadFrom]
	}
	m.ahead, m.aheadFrom = m.ahead[:0], i
	for k := i; k < min(i+64, len(m.findings)); k++ {
		own, match := m.refs(k)
		p := recordPair{own: m.records.record(2*k, own)}
		p.match = p.own
		if !m.reported || !m.identical[k] {
			p.match = m.records.record(2*k+1, match)
		}
		m.ahead = append(m.ahead, p)
	}
	for k, p := range m.ahead { // a text with a finding is never empty
		a, b := p.own.Text, p.match.Text
		m.ahead[k].ends = a[0] ^ a[len(a)-1] ^ b[0] ^ b[len(b)-1]
	}
	return m.ahead[0]
}

func (m *rowMaker) entry(i int) report.Entry {
	f, records := &m.findings[i], m.recordsOf(i)
	own, match := m.refs(i)
	m.ids = m.records.appendID(m.ids[:0], 2*i, own)
	idEnd := len(m.ids)
	m.ids = m.records.appendID(m.ids, 2*i+1, match)
	ids := string(m.ids)
	return report.Entry{
		ID: ids[:idEnd], MatchID: ids[idEnd:],
		Verdict: f.Verdict, Against: f.Against, Dropped: f.Dropped, Decided: f.Decided, Similarity: f.Similarity,
		Text: records.own.Text, MatchText: records.match.Text,
		Content: records.own.Content, MatchContent: records.match.Content,
	}
}

func (m *rowMaker) row(i int) report.Row {
	entry := m.entry(i)
	m.identical[i] = entry.Text == entry.MatchText && entry.Content == entry.MatchContent
	row, pair := m.explainer.Row(&entry)
	if !entry.Dropped && len(pair.Columns) > 0 && pair.OfTexts >= m.drop {
		m.tally.count(pair.Columns)
	}
	return row
}
