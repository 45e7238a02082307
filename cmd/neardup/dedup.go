package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/parallel"
	"github.com/neardup/neardup/internal/publish"
	"github.com/neardup/neardup/internal/report"
)

type dedupJob struct {
	job
	output, report string // paths
	reportFormat   report.Format
	targets        []corpus.Target
}

func (a *app) dedupCommand() *cobra.Command {
	var j dedupJob
	cmd := &cobra.Command{
		Use:   "dedup INPUT... -o OUTPUT",
		Short: "Write a cleaned copy, and a report of every record dropped or held",
		Long: `Write a copy of the input without its duplicates, and a report that explains
every record that was dropped, or held: kept, but worth a person's look.

  same      equal but for case, width, spaces and punctuation    dropped
  similar   Jaccard similarity at or above the threshold         held
  conflict  similar, but numbers, negations or order differ      held, always`,
		Example: "  neardup dedup pool.txt -o clean.txt\n  neardup dedup bank.xlsx -o clean.xlsx --text 题目 --drop similar",
		Args:    needsInput,
		RunE:    func(cmd *cobra.Command, args []string) error { return a.dedup(cmd.Context(), &j, args) },
	}
	cmd.Flags().StringVarP(&j.output, "output", "o", "", "write the kept records to `OUTPUT`: a file, a FOLDER/, or - for standard output")
	cmd.Flags().StringVar(&j.report, "report", "", "write the report to `FILE`: .csv, .tsv, .jsonl or .xlsx (default OUTPUT.report.csv)")
	addVerdictFlags(cmd.Flags(), &j.options)
	addRunFlags(cmd, &j.job)
	return cmd
}

func (a *app) dedup(ctx context.Context, j *dedupJob, paths []string) error {
	if j.output == "" {
		return usagef("say where the kept records go, with -o FILE, -o FOLDER/ or -o - for standard output")
	}
	if err := j.find(paths); err != nil {
		return err
	}
	outputPaths, folder, err := j.planOutputs()
	if err != nil {
		return err
	}
	outputs, err := a.prepare(&j.job, outputPaths, folder)
	if err != nil {
		return err
	}
	defer outputs.Abort()

	result, err := withProgress(ctx, &j.job, engine.Dedup)
	if err != nil {
		return err
	}
	if err := j.write(ctx, outputs, result); err != nil {
		return err
	}
	s := j.summarize(result.Stats)
	s.outcome = outcomeOf(result)
	if err := j.commit(outputs, s); err != nil {
		return err
	}
	j.sayOutcome(result.Stats, s.outcome)
	return nil
}

// planOutputs lists the report ahead of the cleaned files, so that none of them
// is ever published without it.
func (j *dedupJob) planOutputs() (paths []string, folder string, err error) {
	if j.targets, err = j.inputs.Targets(j.output); err != nil {
		return nil, "", err
	}
	beside := j.output
	if info, err := os.Stat(j.output); err == nil && info.IsDir() || os.IsPathSeparator(j.output[len(j.output)-1]) {
		folder, beside = j.output, filepath.Clean(j.output)
		if strings.Trim(filepath.Base(beside), ".") == "" {
			beside, _ = filepath.Abs(beside)
		}
	}
	if j.report == "" && !publish.IsStream(j.output) {
		j.report = beside + ".report.csv"
	}
	if j.report != "" {
		if j.reportFormat, err = report.FormatOf(j.report); err != nil && publish.IsStream(j.report) {
			j.reportFormat = report.CSV
		} else if err != nil {
			return nil, "", usageError{err}
		}
		paths = append(paths, j.report)
	}
	for _, t := range j.targets {
		paths = append(paths, t.Path)
	}
	return paths, folder, nil
}

func (j *dedupJob) write(ctx context.Context, outputs *publish.Set, result *engine.DedupResult) error {
	const filesAtOnce = 16 // each waits for the disk
	return parallel.Each(ctx, filesAtOnce, len(j.targets)+1, func(_, task int) error {
		if task > 0 {
			t := j.targets[task-1]
			if j.records.Omits(t, result.Keeps) {
				return outputs.Omit(t.Path)
			}
			return outputs.Write(t.Path, func(w io.Writer) error { return j.records.Write(ctx, t, w, result.Keeps) })
		}
		if j.report == "" {
			return nil
		}
		return outputs.Write(j.report, func(w io.Writer) error {
			return report.Write(ctx, w, j.reportFormat, j.reading.Threads, len(result.Findings), j.reportRows(result))
		})
	})
}

func (j *dedupJob) sayOutcome(stats engine.Stats, o *outcome) {
	j.sayRead(stats)
	dropped := number(o.Dropped)
	if stats.Settings.Drop != engine.Same {
		dropped += " (" + number(o.Verdicts.Same) + " same, " + number(o.Verdicts.Similar) + " similar)"
	} else {
		dropped += " that repeat an earlier text"
	}
	destination := "in " + j.output
	if j.output == "-" {
		destination = "on standard output"
	}
	say("Dropped %s, and kept %s %s.", dropped, number(o.Kept), destination)
	heldSimilar := o.Held - o.Verdicts.Conflict
	if o.Held > 0 {
		say("Held %s of those kept for review: %s similar, %s conflict.", number(o.Held), number(heldSimilar), number(o.Verdicts.Conflict))
	}
	j.saySettings(stats)

	switch {
	case j.report == "":
		say("No report was written, since the output is a pipe or device. To get one, add --report FILE.")
	case heldSimilar > 0:
		say("Next: look through the held rows of %s. To drop the similar ones unseen, add --drop similar.", j.report)
	case o.Held > 0:
		say("Next: look through the held rows of %s.", j.report)
	case o.Dropped > 0:
		say("Nothing needs review. %s lists what was dropped.", j.report)
	case stats.Records > 1:
		say("Nothing matched. To find looser matches, try a lower --threshold.")
	}
}
