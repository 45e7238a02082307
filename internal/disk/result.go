package disk

import (
	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
)

// Result is a finished job. It reads from the work folder.
type Result struct {
	engine.Stats
	Inputs, Pool *corpus.Stored // Pool is nil without one
	Overruled    []engine.Overruled

	texts      *texts
	findings   spill.Run[storedFinding]
	bystanders spill.Run[pipeline.Bystander]
	pairs      *spill.Cursor[float64]
}

func (c *Coordinator) result() (*Result, error) {
	texts, err := c.openTexts(verifyStage) // whose positions those of the pairs are
	if err != nil {
		return nil, err
	}
	r := &Result{Inputs: texts.inputs, Pool: texts.against, texts: texts}
	var counts pipeline.Counts
	for _, stage := range c.Room.Folder.Stages {
		if isReading(stage.Name) {
			continue
		}
		err := c.eachPiece(stage.Name, func(piece *work.Piece, index *pieceIndex) error {
			counts.Add(index.Counts)
			switch stage.Name {
			case planStage:
				r.Settings = index.Plan.Settings
			case auditStage:
				r.Audit = index.Audit
			case judgeStage:
				r.Overruled, r.findings = index.Overruled, spill.Run[storedFinding]{File: piece, Extent: index.Findings}
				r.bystanders = spill.Run[pipeline.Bystander]{File: piece, Extent: index.Bystanders}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	r.Records, r.Against = texts.inputs.Len(), texts.pool+texts.leftOut
	r.Stages = c.stopwatch.Stages
	counts.Fill(&r.Stats)
	if !c.Pairs {
		return r, nil
	}
	pairs, err := streamOf[float64](c.Worker, pairsIn, 0, noEnd, collapseStage, verifyStage)
	r.pairs = pairs.cursor(c.Room)
	return r, err
}

// AppendPairs appends the next pairs of a job that lists them, in the order of
// engine.Pairs, until there are so many or no more.
func (r *Result) AppendPairs(pairs []engine.Pair, most int) ([]engine.Pair, error) {
	first := len(pairs)
	var uses []int
	for len(pairs) < most && r.pairs.More() {
		e := r.pairs.Next()
		uses = append(uses, int(e.Key), int(e.Sub))
		pairs = append(pairs, engine.Pair{Similarity: e.Value})
	}
	refs, err := r.texts.refs(uses)
	if err != nil {
		return nil, err
	}
	for k := range pairs[first:] {
		pairs[first+k] = pipeline.NewPair(refs[2*k], refs[2*k+1], pairs[first+k].Similarity)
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

// Read returns the findings from one number up to another, and the walk.Root of each.
func (r *Result) Read(from, to int) (findings []engine.Finding, roots []record.Ref, err error) {
	findings, roots = make([]engine.Finding, 0, to-from), make([]record.Ref, 0, to-from)
	err = eachBetween(r.findings, from, to, func(stored storedFinding) {
		findings = append(findings, stored.Finding)
		roots = append(roots, stored.root)
	})
	return findings, roots, err
}

// Positions returns those of the record and the match of some findings.
func (r *Result) Positions(from, to int) (positions [][2]int, err error) {
	positions = make([][2]int, 0, to-from)
	err = eachBetween(r.findings, from, to, func(stored storedFinding) {
		positions = append(positions, stored.positions)
	})
	return positions, err
}

// Bystanders returns how many there are.
func (r *Result) Bystanders() int { return r.bystanders.Count }

// ReadBystanders returns those from one number up to another.
func (r *Result) ReadBystanders(from, to int) (bystanders []engine.Bystander, err error) {
	err = eachBetween(r.bystanders, from, to, func(b engine.Bystander) { bystanders = append(bystanders, b) })
	return bystanders, err
}

func eachBetween[V any](run spill.Run[V], from, to int, do func(V)) error {
	c := spill.Merge(1<<20, []spill.Run[V]{run.Slice(from, to)})
	for c.More() {
		do(c.Next().Value)
	}
	return c.Err()
}
