package job

import (
	"context"
	"io"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/publish"
	"github.com/neardup/neardup/internal/disk"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/text/record"
)

// Pairs lists every pair that matches on standard output.
func Pairs(ctx context.Context, spec Spec, events Events) (_ Result, err error) {
	j, err := newJob(spec, events)
	if err != nil {
		return Result{}, err
	}
	outputs, err := j.prepare([]string{"-"}, publish.Options{})
	if err != nil {
		return Result{}, err
	}
	defer outputs.Abort()
	defer func() { j.releaseFolder(err) }()

	found, err := j.search(ctx, &disk.Job{Pairs: true}, pairsInMemory)
	if err != nil {
		return Result{}, err
	}
	stats := found.stats()
	pairs := stats.Copies + int(stats.Funnel.Confirmed)
	err = outputs.Write("-", func(w io.Writer) error { return j.writePairs(ctx, w, found, pairs) })
	if err != nil {
		return Result{}, err
	}
	summary := j.summarize(stats)
	summary.Pairs = &pairs
	run, err := j.commit(outputs, summary)
	return Result{summary, stats, run}, err
}

func pairsInMemory(ctx context.Context, m *inMemory, options engine.Options) error {
	found, err := engine.Pairs(ctx, m.records, options)
	if err == nil {
		m.found, m.pairs = found.Stats, found.Pairs
	}
	return err
}

func (j *job) writePairs(ctx context.Context, w io.Writer, found result, count int) error {
	var (
		window []engine.Pair
		first  int // of the window
		ids    lookup
	)
	refs := func(row int) (a, b record.Ref) {
		return record.RefTo(window[row].A, window[row].Against), record.Ref(window[row].B)
	}
	load := func(from int) (to int, err error) {
		first, ids = from, nil // frees the last window's
		window, err = found.pairsFrom(from, count)
		if err != nil {
			return 0, err
		}
		var loaded int
		ids, loaded, err = found.lookUp(ctx, rows{len(window), refs}, false)
		return from + loaded, err
	}
	pair := func(i int) (useA, useB int, similarity float64) {
		row := i - first
		return 2 * row, 2*row + 1, window[row].Similarity
	}
	appendID := func(dst []byte, use int) []byte {
		a, b := refs(use / 2)
		return ids.appendID(dst, use, [...]record.Ref{a, b}[use%2])
	}
	return report.WritePairs(ctx, w, j.Reading.Threads, report.Rows{Count: count, Load: load}, pair, appendID)
}
