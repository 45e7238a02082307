package main

import (
	"github.com/spf13/cobra"

	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
)

func (a *app) pairsCommand() *cobra.Command {
	var spec job.Spec
	cmd := &cobra.Command{
		Use:   "pairs INPUT...",
		Short: "List every near-duplicate pair, as TSV",
		Long: `List every pair of records whose similarity reaches the threshold: the earlier
id, the later id, and their exact Jaccard similarity. A copy is listed once,
against the first occurrence of its text.`,
		Example: `  neardup pairs pool.txt > pairs.tsv
  neardup pairs --threshold 0.6 --text 题干,选项A,选项B --id 编号 bank.csv`,
		Args: needsInput,
		RunE: func(cmd *cobra.Command, args []string) error {
			followLocale()
			events := a.prepare(&spec, args)
			result, err := job.Pairs(cmd.Context(), spec, events)
			if err != nil {
				return listStages(err)
			}
			sayRead(result)
			say("Found %s, %s of them copies.", counted(*result.Pairs, "pair"), phrase.Number(result.Copies))
			saySettings(spec.Options, result.Stats)
			if *result.Pairs == 0 && result.Records > 1 {
				say("`neardup plan` shows what a lower --threshold would find.")
			}
			return nil
		},
	}
	addRunFlags(cmd.Flags(), &spec)
	return cmd
}
