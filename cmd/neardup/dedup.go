package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/journal"
	"github.com/neardup/neardup/internal/keep"
	"github.com/neardup/neardup/internal/report"
)

type dedupJob struct {
	job
	output, dropped, held destination
	report                string // path
	reportFormat          report.Format
	annotate, dryRun      bool
	keep                  keep.Order
	agree                 []string
	maxDrop               *dropLimit

	decisions string // path
	journal   *journal.Journal
	forgotten string   // the path of decisions on the last report, if --decisions names none
	command   []string // for review to repeat
}

// errTooManyDropped is the end of a run that --max-drop stopped.
var errTooManyDropped = errors.New("stopped by --max-drop")

func (a *app) dedupCommand() *cobra.Command {
	var j dedupJob
	cmd := &cobra.Command{
		Use:   "dedup INPUT... -o OUTPUT",
		Short: "Write a cleaned copy, and a report of every record dropped or held",
		Long: `Write a copy of the input without its duplicates, and a report that explains
every record that was dropped, or held: kept, but worth a person's look.

  same      equal but for spelling                               dropped
  reworded  equal after the wording rules                        held
  similar   Jaccard similarity at or above the threshold         held
  conflict  a match, but a number, a negation, the order, a      held, always
            meaningful mark or a column such as the answer differs`,
		Example: `  neardup dedup pool.txt -o clean.txt
  neardup dedup bank.xlsx -o clean.xlsx --drop reworded
  neardup dedup new.csv --against pool.csv -o accepted.csv --held held.csv --decisions decisions.jsonl`,
		Args: needsInput,
		RunE: func(cmd *cobra.Command, args []string) error {
			j.command = rerunArguments(cmd, os.Args[1:])
			return a.dedup(cmd.Context(), &j, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&j.output.path, "output", "o", "", "write the kept records to `OUTPUT`: a file, a FOLDER/, or - for standard output")
	flags.StringVar(&j.report, "report", "", "write the report to `FILE`: .csv, .tsv, .jsonl or .xlsx (default OUTPUT.report.csv)")
	flags.Var(choice(func(v engine.Verdict) { j.options.Drop = v }, engine.Same, engine.Reworded, engine.Similar), "drop",
		"the loosest verdict that is dropped (default same)")
	addAgreementFlags(flags, &j.agree, &j.reading.Agree)
	addVerdictFlags(flags, &j.options, &j.rules)
	flags.StringVar(&j.decisions, "decisions", "", "follow the judgements that neardup review recorded in `FILE`")
	flags.Var(completed{flagValue{"ORDER", j.keep.Set}, slices.Concat(keep.Plain, []string{"max:", "min:"})}, "keep", "which record stays: first, last, longest, shortest, max:COL or min:COL (default first)")
	flags.StringVar(&j.dropped.path, "dropped", "", "save the dropped records, whole, in `FILE`")
	flags.StringVar(&j.held.path, "held", "", "set the held records aside in `FILE`, and leave them out of the output")
	flags.BoolVar(&j.annotate, "annotate", false, "drop nothing: write every record, with its group, verdict and action as added columns")
	flags.Var(flagValue{"N%|N", func(s string) (err error) { j.maxDrop, err = parseDropLimit(s); return err }}, "max-drop",
		"write only the report, and exit with 3, if more would be dropped without a decision")
	flags.BoolVar(&j.dryRun, "dry-run", false, "write only the report and the summary")
	j.addRunFlags(cmd)
	return cmd
}

func (a *app) dedup(ctx context.Context, j *dedupJob, paths []string) (err error) {
	j.reading.Rank, j.reading.Drops = j.keep.Column, true
	setAgreement(&j.reading.Agree, j.agree)
	if err := j.find(paths); err != nil {
		return err
	}
	outputs, err := a.prepareOutputs(j)
	if err != nil {
		return err
	}
	defer outputs.Abort()
	if err := j.readJudgements(ctx); err != nil {
		return err
	}
	if err := j.checkReport(ctx, outputs); err != nil {
		return err
	}

	defer func() { j.releaseFolder(err) }()
	result, err := a.findDuplicates(ctx, j)
	if err != nil {
		return err
	}
	outcome, err := j.outcomeOf(result)
	if err != nil {
		return err
	}
	undecided := outcome.Dropped - outcome.Decided // what a person asked for is no accident
	stopped := j.maxDrop.exceeded(undecided, result.Records)
	outcome.Written = !stopped && !j.dryRun
	if err := j.write(ctx, outputs, result, outcome.Content, stopped); err != nil {
		return err
	}
	if err := j.checkReport(ctx, outputs); err != nil { // again: someone may have saved it meanwhile
		return err
	}
	s := j.summarize(result.Stats)
	s.Settings.Keep, s.Settings.Rules, s.Settings.Decisions = j.keep.String(), j.rules.path, j.decisions
	s.Settings.Agree, s.Settings.Disregard = j.agree, j.reading.Agree.Disregard
	if s.outcome = outcome; j.maxDrop != nil {
		s.Settings.MaxDrop = j.maxDrop.given
	}
	if err := j.commit(outputs, s); err != nil {
		return err
	}
	j.sayOutcome(result.Stats, s.outcome)
	if stopped {
		return j.maxDrop.refusal(undecided, result.Records, j.report)
	}
	return nil
}
