package staged

import (
	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/spill"
	"github.com/neardup/neardup/internal/work"
)

// Result is a finished job. It reads from the work folder.
type Result struct {
	engine.Stats
	Inputs, Pool *corpus.Stored // Pool is nil without one
	Overruled    []engine.Overruled

	texts    *texts
	findings spill.Run[finding]
	pairs    *spill.Cursor[float64]
}

func (l *Leader) result() (*Result, error) {
	texts, err := l.openTexts(false)
	if err != nil {
		return nil, err
	}
	r := &Result{Inputs: texts.inputs, Pool: texts.against, texts: texts}
	var counts pipeline.Counts
	for _, stage := range l.Room.Folder.Stages {
		if stage.Name == readStage {
			continue
		}
		err := l.eachPiece(stage.Name, func(piece *work.Piece, told *report) error {
			switch counts.Add(told.Counts); stage.Name {
			case planStage:
				r.Settings = told.Plan.Settings
			case auditStage:
				r.Audit = told.Audit
			case judgeStage:
				r.Overruled, r.findings = told.Overruled, spill.Run[finding]{File: piece, Extent: told.Findings}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	r.Records, r.Against, r.Stages = texts.inputs.Len(), texts.pool, l.times
	r.Empty, r.TooLong, r.Copies = counts.Empty, counts.TooLong, counts.Copies
	r.Funnel = engine.Funnel{AllPairs: counts.AllPairs(r.Records), Compared: counts.Compared, Candidates: counts.Candidates, Confirmed: counts.Confirmed}
	if !l.Pairs {
		return r, nil
	}
	pairs, err := streamOf[float64](l.Worker, pairsIn, 0, noEnd, collapseStage, verifyStage)
	r.pairs = pairs.cursor(l.Room)
	return r, err
}

// AppendPairs appends the next pairs of a job that lists them, in the order of
// engine.Pairs, until there are so many or no more.
func (r *Result) AppendPairs(pairs []engine.Pair, most int) ([]engine.Pair, error) {
	for len(pairs) < most && r.pairs.More() {
		e := r.pairs.Next()
		a := r.texts.signed(int(e.Key))
		pairs = append(pairs, engine.Pair{A: max(a, ^a), B: r.texts.signed(int(e.Sub)), Similarity: e.Value, Against: a < 0})
	}
	return pairs, r.pairs.Err()
}

// Findings returns how many records are dropped or held.
func (r *Result) Findings() int { return r.findings.Count }

// FindingsBefore counts the findings of the records below an index.
func (r *Result) FindingsBefore(record int) (int, error) {
	run, err := r.findings.Between(0, uint64(record))
	return run.Count, err
}

// Read returns the findings from one number up to another. With each comes the
// record that names its group, as an index with all bits flipped for the pool.
func (r *Result) Read(from, to int) (findings []engine.Finding, roots []int, err error) {
	findings, roots = make([]engine.Finding, 0, to-from), make([]int, 0, to-from)
	c := spill.Merge(1<<20, []spill.Run[finding]{r.findings.Slice(from, to)})
	for c.More() {
		e := c.Next()
		f := e.Value
		roots, findings = append(roots, f.root), append(findings, engine.Finding{
			Record: int(e.Key), Match: max(f.match, ^f.match), Against: f.match < 0,
			Verdict: f.verdict, Dropped: f.drops, Decided: f.decided, Similarity: f.similarity,
		})
	}
	return findings, roots, c.Err()
}
