package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/report"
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

func (a *app) pairs(ctx context.Context, j *job, paths []string) error {
	if err := j.find(paths); err != nil {
		return err
	}
	outputs, err := a.prepare(j, []string{"-"}, publish.Options{})
	if err != nil {
		return err
	}
	defer outputs.Abort()

	result, err := withProgress(ctx, j, engine.Pairs)
	if err != nil {
		return err
	}
	err = outputs.Write("-", func(w io.Writer) error {
		// The pool's records go by negative numbers here.
		pair := func(i int) (a, b int, similarity float64) {
			p := result.Pairs[i]
			if p.Against {
				p.A = ^p.A
			}
			return p.A, p.B, p.Similarity
		}
		appendID := func(dst []byte, i int) []byte { return j.side(i < 0).AppendID(dst, max(i, ^i)) }
		return report.WritePairs(ctx, w, j.reading.Threads, len(result.Pairs), pair, appendID)
	})
	if err != nil {
		return err
	}
	s := j.summarize(result.Stats)
	s.Pairs = new(len(result.Pairs))
	if err := j.commit(outputs, s); err != nil {
		return err
	}

	j.sayRead(result.Stats)
	say("Found %s, %s of them copies.", count(len(result.Pairs), "pair"), number(result.Copies))
	j.saySettings(result.Stats)
	if len(result.Pairs) == 0 && result.Records > 1 {
		say("`neardup plan` shows what a lower --threshold would find.")
	}
	return nil
}
