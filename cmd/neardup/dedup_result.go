package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/staged"
)

// dedupResult is what a run has found, in memory or in the work folder.
type dedupResult struct {
	engine.Stats
	overruled []engine.Overruled
	findings
}

// findings are the dropped and held records, in the order of the input.
type findings interface {
	Findings() int
	FindingsBefore(record int) (int, error)
	// Read also returns, if the run annotates, the ref of the record that names each
	// finding's group: its match, or for a held one, what that is held against.
	Read(from, to int) (findings []engine.Finding, roots []int, err error)
}

// ofRecords is Read for the records from one index up to another.
func (r *dedupResult) ofRecords(from, to int) (_ []engine.Finding, roots []int, _ error) {
	first, err := r.FindingsBefore(from)
	end, endErr := r.FindingsBefore(to)
	if err = cmp.Or(err, endErr); err != nil {
		return nil, nil, err
	}
	return r.Read(first, end)
}

type findingsInMemory struct {
	result    *engine.DedupResult
	withRoots bool
}

func (m findingsInMemory) Findings() int { return len(m.result.Findings) }

func (m findingsInMemory) FindingsBefore(record int) (int, error) {
	n, _ := slices.BinarySearchFunc(m.result.Findings, record, func(f engine.Finding, record int) int { return f.Record - record })
	return n, nil
}

func (m findingsInMemory) Read(from, to int) (findings []engine.Finding, roots []int, _ error) {
	findings = m.result.Findings[from:to]
	for k := 0; k < len(findings) && m.withRoots; k++ {
		root := findings[k]
		if above, held := m.result.Finding(root.Match); held && !root.Against && !root.Dropped {
			root = above
		}
		roots = append(roots, int(refTo(root.Match, root.Against)))
	}
	return findings, roots, nil
}

func (a *app) findDuplicates(ctx context.Context, j *dedupJob) (result *dedupResult, err error) {
	if j.annotate || len(j.inputs.Paths()) > 1 {
		j.inspect = func(records *corpus.Corpus) error { return j.checkTargets(ctx, records) }
	}
	stored, err := a.compute(ctx, &j.job, &staged.Job{Keep: j.keep}, func(ctx context.Context, options engine.Options) (err error) {
		if options.Priority, err = j.keep.Of(ctx, j.loaded); err != nil {
			return err
		}
		found, err := engine.Dedup(ctx, j.loaded, options)
		if err == nil {
			result = &dedupResult{found.Stats, found.Overruled, findingsInMemory{found, j.annotate}}
		}
		return err
	})
	if stored != nil {
		result = &dedupResult{stored.Stats, stored.Overruled, stored}
	}
	return result, err
}
