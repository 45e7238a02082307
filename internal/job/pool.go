package job

import (
	"context"
	"io/fs"
	"os"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus"
)

// Pool is the records of some files in an index.
type Pool struct {
	Index *engine.Index
	// AppendID appends the id that a report would give the record with an ID of the index.
	AppendID    func(dst []byte, i int) []byte
	HasIDColumn bool
	TextColumns []string
	Notes       []string // on how the files were read
	Torn        []int    // lines of the decisions file
}

// emptyTable is a pool that has columns, but no records yet.
type emptyTable struct {
	engine.Records
	columns []string
}

func (t emptyTable) ContentColumns() []string { return t.columns }

// LoadPool reads the inputs of a spec, of which there may be none, as Dedup reads those of
// Against. It heeds what the spec says about matches and verdicts, and writes nothing.
func LoadPool(ctx context.Context, spec DedupSpec) (Pool, error) {
	err := checkReloadable(spec)
	if err != nil {
		return Pool{}, err
	}
	spec.setAgreement()
	j := &dedupJob{spec: spec}
	j.job, err = startJob(spec.Spec, nil)
	if err != nil {
		return Pool{}, err
	}
	err = j.readJudgements(ctx)
	if err != nil {
		return Pool{}, err
	}
	pool := Pool{HasIDColumn: spec.Reading.ID != ""}
	if j.journal != nil {
		pool.Torn = j.journal.Torn
	}
	var texts engine.Texts = emptyTable{columns: spec.Reading.Agree.Columns}
	if len(spec.Inputs) > 0 {
		records, err := j.readAsPool(ctx)
		if err != nil {
			return Pool{}, err
		}
		pool.AppendID, pool.TextColumns, pool.Notes = records.AppendID, records.TextColumns(), j.notes
		if records.Len() > 0 {
			texts = records
		}
	}
	pool.Index, err = engine.NewIndex(ctx, texts, j.Options)
	return pool, err
}

// checkReloadable refuses pipes. A reload would find one empty, and take that for the truth.
func checkReloadable(spec DedupSpec) error {
	if slices.Contains(spec.Inputs, "-") {
		return option.Errorf("standard input cannot be read again for a reload; save the pool in a file")
	}
	for _, path := range slices.Concat(spec.Inputs, []string{spec.Rules, spec.Decisions}) {
		info, err := os.Stat(path)
		if err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
			return option.Errorf("%s is a pipe, which cannot be read again for a reload; save it in a file", path)
		}
	}
	return nil
}

func (j *job) readAsPool(ctx context.Context) (*corpus.Loaded, error) {
	j.Reading.IsPool, j.Reading.IsAlone, j.Reading.NameFiles = true, true, true
	inputs, err := corpus.Find(j.Inputs, j.Reading)
	if err != nil {
		return nil, err
	}
	records, err := inputs.Read(ctx, 0)
	if err != nil {
		return nil, err
	}
	j.records = records.Corpus
	return records, j.takeNotes(ctx)
}
