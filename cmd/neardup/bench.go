package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/phrase"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/text/synthetic"
)

type benchJob struct {
	*app
	spec        job.Spec
	generated   int
	noReference bool
}

// trial is one path's run.
type trial struct {
	*engine.PairsResult
	name string
	time time.Duration
	peak int64
}

func (a *app) benchCommand() *cobra.Command {
	j := benchJob{app: a, generated: 100_000}
	cmd := &cobra.Command{
		Use:   "bench [INPUT...]",
		Short: "Time the tuned path beside its Go twin and the reference path",
		Long: `Find all pairs three times: on the tuned path, with the pure-Go kernels, and with
textbook MinHash on one goroutine. Without input, on generated questions.
Reading the input is not timed. The reference takes some minutes and 10 GiB for
a million questions.`,
		Example: "  neardup bench\n  neardup bench pool.txt --no-reference",
		RunE:    func(cmd *cobra.Command, args []string) error { return j.bench(cmd.Context(), args) },
	}
	cmd.Flags().Var(positive("N", &j.generated), "records", "how many questions to generate (default 100000)")
	cmd.Flags().BoolVar(&j.noReference, "no-reference", false, "leave out the slow reference path")
	addJobFlags(cmd.Flags(), &j.spec)
	return cmd
}

func (j *benchJob) bench(ctx context.Context, paths []string) error {
	texts, err := j.texts(ctx, paths)
	if err != nil {
		return err
	}
	twin, reference := j.spec.Options, j.spec.Options
	twin.Kernel, reference.Method = engine.KernelGo, engine.Reference
	names, options := []string{"tuned", "Go twin", "reference"}, []engine.Options{j.spec.Options, twin, reference}
	if j.noReference {
		names = names[:2]
	}

	var trials []trial
	for i, name := range names {
		say("Running the %s path on %s.", name, phrase.Count(texts.Len(), "record"))
		debug.FreeOSMemory()
		memory.ResetPeak()
		start := time.Now()
		result, err := engine.Pairs(ctx, texts, options[i])
		if err != nil {
			return err
		}
		trials = append(trials, trial{result, name, time.Since(start), memory.Peak()})
	}
	say("Settings: %s.", describeMatch(j.spec.Options, trials[0].Settings))
	if err := printTrials(os.Stdout, trials); err != nil {
		return err
	}
	if !slices.Equal(trials[0].Pairs, trials[1].Pairs) {
		return fmt.Errorf("the %s kernel and its Go twin found different pairs, which is a bug",
			trials[0].Settings.Kernel)
	}
	return nil
}

func (j *benchJob) texts(ctx context.Context, paths []string) (engine.Texts, error) {
	if len(paths) == 0 {
		if err := j.spec.Options.Validate(); err != nil {
			return nil, err
		}
		return engine.Slice(synthetic.Questions(j.generated, 1)), nil
	}
	events := j.prepare(&j.spec, paths)
	events.logged = false // the lines of each path say enough
	return job.Load(ctx, j.spec, events)
}

func printTrials(w io.Writer, trials []trial) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', tabwriter.AlignRight)
	row := func(label string, cell func(t trial) any) {
		line := fmt.Sprintf("%-24s\t", label)
		for _, t := range trials {
			line += fmt.Sprint(cell(t), "\t")
		}
		_, _ = fmt.Fprintln(table, line) // Flush tells
	}
	row("", func(t trial) any { return t.name })
	row("kernel", func(t trial) any { return t.Settings.Kernel })
	row("threads", func(t trial) any { return t.Settings.Threads })
	row("bands x rows", func(t trial) any { return fmt.Sprintf("%d x %d", t.Settings.Bands, t.Settings.Rows) })
	for _, stage := range trials[0].Stages {
		row("  "+stage.Name, func(t trial) any {
			if i := slices.IndexFunc(t.Stages, func(s engine.Stage) bool { return s.Name == stage.Name }); i >= 0 {
				return phrase.Duration(t.Stages[i].Time)
			}
			return "-"
		})
	}
	row("time", func(t trial) any { return phrase.Duration(t.time) })
	row("records/s", func(t trial) any { return phrase.Number(int(float64(t.Records) / t.time.Seconds())) })
	row("speed-up", func(t trial) any {
		return fmt.Sprintf("%.1fx", trials[len(trials)-1].time.Seconds()/t.time.Seconds())
	})
	row("peak memory", func(t trial) any { return mebibytes(t.peak) })
	row("all pairs", func(t trial) any { return phrase.Number(t.Funnel.AllPairs) })
	row("  sketches compared", func(t trial) any { return phrase.Number(t.Funnel.Compared) })
	row("  candidates", func(t trial) any { return phrase.Number(t.Funnel.Candidates) })
	row("  confirmed", func(t trial) any { return phrase.Number(t.Funnel.Confirmed) })
	row("copies", func(t trial) any { return phrase.Number(t.Copies) })

	foundByAny := map[engine.Pair]bool{}
	for _, t := range trials {
		for _, p := range t.Pairs {
			foundByAny[p] = true
		}
	}
	row("missed, found by another", func(t trial) any { return phrase.Number(len(foundByAny) - len(t.Pairs)) })
	row("agreement", func(t trial) any {
		return fmt.Sprintf("%.3f%%", 100-100*float64(len(foundByAny)-len(t.Pairs))/float64(max(len(foundByAny), 1)))
	})
	return table.Flush()
}
