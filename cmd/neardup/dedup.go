package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/walk/keep"
)

func (a *app) dedupCommand() *cobra.Command {
	var spec job.DedupSpec
	var listsOutputs bool
	cmd := &cobra.Command{
		Use:   "dedup INPUT... -o OUTPUT",
		Short: "Write a cleaned copy, and a report of every record dropped or held",
		Long: `Write a copy of the input without its duplicates, and a report that explains
every record that was dropped, or held: kept, but worth a person's look.
The threshold is of the Jaccard similarity.

` + verdictHelp(),
		Example: `  neardup dedup pool.txt -o clean.txt
  neardup dedup bank.xlsx -o clean.xlsx --drop reworded
  neardup dedup new.csv --against pool.csv -o accepted.csv --held held.csv --decisions decisions.jsonl`,
		Args: needsInput,
		RunE: func(cmd *cobra.Command, args []string) error {
			followLocale()
			spec.Command = rerunArguments(cmd, os.Args[1:])
			events := a.prepare(&spec.Spec, args)
			if listsOutputs {
				return listOutputs(spec)
			}
			result, err := job.Dedup(cmd.Context(), spec, events)
			if err == nil || errors.As(err, new(*job.TooManyDroppedError)) {
				dedupMessages{result, &spec}.sayAll()
			}
			return listStages(err)
		},
	}
	flags := cmd.Flags()
	addOutputFlags(flags, &spec.OutputSpec, "group, verdict")
	addDropFlags(flags, &spec)
	orders := completed{flagValue{"ORDER", spec.Keep.Set}, slices.Concat(keep.Plain, []string{"max:", "min:"})}
	flags.Var(orders, string(option.Keep),
		"which record stays: first, last, longest, shortest, commonest, max:COL or min:COL (default first)")
	flags.StringVar(&spec.Groups, string(option.Groups), "",
		"write each kept record with its count and other wordings to `FILE`, the commonest first; formats as --report")
	flags.StringVar(&spec.Reading.Weight, string(option.Weight), "",
		"count each record as often as its column `COL` says, and not once")
	flags.StringVar(&spec.Held, string(option.Held), "",
		"set the held records aside in `FILE`, and leave them out of the output")
	flags.BoolVar(&spec.Options.OnlyAgainst, string(option.OnlyAgainst), false,
		"match the records only with those of --against, and not with each other")
	addRunFlags(flags, &spec.Spec)
	flags.BoolVar(&listsOutputs, string(option.ListOutputs), false, "print as JSON what would be written, and stop")
	flags.Lookup(string(option.ListOutputs)).Hidden = true
	return cmd
}

// addDropFlags adds the flags that say whether a match is dropped or held.
func addDropFlags(flags *pflag.FlagSet, spec *job.DedupSpec) {
	flags.Var(choice(&spec.Options.Drop, verdict.Droppable()...), string(option.Drop),
		"the loosest verdict that is dropped (default same)")
	flags.StringSliceVar(&spec.Agree, string(option.Agree), nil,
		"`auto|none|COL[,COL]` are the columns that must agree for a drop (default auto: all but evident bookkeeping)")
	flags.StringSliceVar(&spec.Reading.Agree.Disregard, string(option.Disregard), nil,
		"let records differ in the columns `COL[,COL]`, which --agree auto would take")
	addVerdictFlags(flags, &spec.Options, &spec.Rules)
	flags.StringVar(&spec.Decisions, string(option.Decisions), "",
		"follow the judgements that neardup review recorded in `FILE`")
}

func listOutputs(spec job.DedupSpec) error {
	outputs, err := job.DedupOutputs(spec)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(outputs)
}

func verdictHelp() string {
	var lines []string
	for _, v := range verdict.Matches() {
		action := "held"
		if v == verdict.Same {
			action = "dropped"
		} else if !verdict.Describe(v).Droppable {
			action = "held, always"
		}
		lines = append(lines, fmt.Sprintf("  %-9s %-13s %s", v, action, verdict.Describe(v).Meaning))
	}
	return strings.Join(lines, "\n")
}
