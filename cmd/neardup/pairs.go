package main

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/report"
	"github.com/neardup/neardup/internal/staged"
)

func (a *app) pairsCommand() *cobra.Command {
	var j job
	cmd := &cobra.Command{
		Use:   "pairs INPUT...",
		Short: "List every near-duplicate pair, as TSV",
		Long: `List every pair of records whose similarity reaches the threshold: the earlier
id, the later id, and their exact Jaccard similarity. A copy is listed once,
against the first occurrence of its text.`,
		Example: "  neardup pairs pool.txt > pairs.tsv\n  neardup pairs --threshold 0.6 --text 题干,选项A,选项B --id 编号 bank.csv",
		Args:    needsInput,
		RunE:    func(cmd *cobra.Command, args []string) error { return a.pairs(cmd.Context(), &j, args) },
	}
	j.addRunFlags(cmd)
	return cmd
}

func (a *app) pairs(ctx context.Context, j *job, paths []string) (err error) {
	if err := j.find(paths); err != nil {
		return err
	}
	outputs, err := a.prepare(j, []string{"-"}, publish.Options{})
	if err != nil {
		return err
	}
	defer outputs.Abort()
	defer func() { j.releaseFolder(err) }()

	j.rules.path = noRules
	result := new(engine.PairsResult)
	stored, err := a.compute(ctx, j, &staged.Job{Pairs: true}, func(ctx context.Context, options engine.Options) error {
		found, err := engine.Pairs(ctx, j.loaded, options)
		result = cmp.Or(found, result)
		return err
	})
	if err != nil {
		return err
	}
	if stored != nil {
		result.Stats = stored.Stats
	}
	pairs := result.Copies + int(result.Funnel.Confirmed)
	if err := outputs.Write("-", func(w io.Writer) error { return j.writePairs(ctx, w, pairs, result.Pairs, stored) }); err != nil {
		return err
	}
	s := j.summarize(result.Stats)
	s.Pairs = &pairs
	if err := j.commit(outputs, s); err != nil {
		return err
	}

	j.sayRead(result.Stats)
	say("Found %s, %s of them copies.", count(pairs, "pair"), number(result.Copies))
	j.saySettings(result.Stats)
	if pairs == 0 && result.Records > 1 {
		say("`neardup plan` shows what a lower --threshold would find.")
	}
	return nil
}

// writePairs prints so many pairs: those at hand, or else the stored ones.
func (j *job) writePairs(ctx context.Context, w io.Writer, pairs int, window []engine.Pair, stored *staged.Result) error {
	var (
		first int // of the window
		ids   *lookup
	)
	refs := func(row int) (a, b ref) { return refTo(window[row].A, window[row].Against), ref(window[row].B) }
	rows := report.Rows{Count: pairs, Load: func(from int) (to int, err error) {
		if ids = nil; stored != nil {
			if window, err = stored.AppendPairs(slices.Delete(window, 0, from-first), j.windowRows(pairs-from, false)); err != nil {
				return 0, err
			}
		}
		ids, to, err = j.lookUp(ctx, len(window), false, refs)
		first = from
		return from + to, err
	}}
	return report.WritePairs(ctx, w, j.reading.Threads, rows, func(i int) (a, b int, similarity float64) {
		return 2 * (i - first), 2*(i-first) + 1, window[i-first].Similarity
	}, func(dst []byte, use int) []byte {
		a, b := refs(use / 2)
		return ids.appendID(dst, use, [...]ref{a, b}[use%2])
	})
}
