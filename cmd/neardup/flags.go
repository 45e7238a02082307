package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/job"
	"github.com/neardup/neardup/internal/pipeline"
)

// addMatchFlags adds the flags that say what a match is.
func addMatchFlags(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(choice(&o.Preset, pipeline.Presets...), "preset",
		"char:2 at 0.7, char:5 at 0.7 or word:5 at 0.8 (default auto: by typical length)")
	flags.Var(flagValue{"char:K|word:K", func(s string) error { return o.Shingle.UnmarshalText([]byte(s)) }}, "shingle",
		"compare runs of K characters or words (default by preset)")
	flags.Var(positive("T", &o.Threshold), "threshold",
		"least Jaccard similarity of a match, up to 1 (default by preset)")
	flags.Var(choiceOf(func(s string) { o.Verbatim = s == "none" }, "default", "none"), "normalize",
		"even out case, width, spaces and punctuation, or not")
	flags.Var(flagValue{"REGEXP", func(s string) error {
		pattern, err := regexp.Compile(s)
		o.Ignore = append(o.Ignore, pattern)
		return err
	}}, "ignore", "leave what matches out of the comparison; may be repeated")
}

// addVerdictFlags adds the flags that say which verdict a match gets.
func addVerdictFlags(flags *pflag.FlagSet, o *engine.Options, rules *string) {
	flags.StringVar(rules, string(option.Rules), "", "`FILE|none` adds wording rules of your own, or turns all off")
	flags.Var(choice(&o.Conflicts, engine.On, engine.Off), string(option.Conflicts),
		"leave to a person each match whose numbers, negations, order or marks differ (default on; off for documents)")
}

// addSearchFlags adds the flags that say how matches are found.
func addSearchFlags(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(choice(&o.Method, engine.MinHash, engine.Exact, engine.Reference), string(option.Method),
		"how pairs are found (default minhash)")
	addBandingFlags(flags, o)
	addMachineFlags(flags, o)
}

func addMachineFlags(flags *pflag.FlagSet, o *engine.Options) {
	kernels := choice(&o.Kernel,
		engine.KernelAuto, engine.KernelAVX512, engine.KernelAVX2, engine.KernelNEON, engine.KernelGo)
	kernels.set = func(s string) error {
		o.Kernel = engine.Kernel(s) // the engine knows which can run here
		return nil
	}
	flags.Var(kernels, string(option.Kernel), "instruction set; never changes the result")
	addThreadsFlag(flags, o)
}

func addThreadsFlag(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(positive("N", &o.Threads), string(option.Threads), "never changes the result (default all cores)")
}

func addBandingFlags(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(positive("P", &o.Recall), "recall", "least chance of finding a pair at the threshold (default 0.999)")
	flags.Var(positive("B", &o.Bands), "bands", "number of MinHash bands, with --rows (default planned)")
	flags.Var(positive("R", &o.Rows), "rows", "rows in each band, with --bands")
	flags.Uint64Var(&o.Seed, "seed", 0, "pick the hash functions by the number `N`")
}

// addInputFlags adds the flags that say how files are read.
func addInputFlags(flags *pflag.FlagSet, o *corpus.Options) {
	flags.StringSliceVar(&o.Text, string(option.Text), nil,
		"compare the columns `COL[,COL]`, by name, position or JSON path (default a well-known name)")
	flags.StringVar(&o.ID, string(option.ID), "", "name records by the column `COL` (default the line number)")
	flags.Var(choice(&o.Header, "yes", "no"), string(option.Header), "whether the first row names the columns")
	flags.Var(choice(&o.Format, corpus.Formats()...), string(option.Format),
		"read as `FORMAT`: "+strings.Join(corpus.Formats(), ", ")+" (default by extension)")
	flags.StringVar(&o.Encoding, string(option.Encoding), "",
		"read text in the encoding `NAME`, such as gb18030 (default UTF-8)")
	flags.StringVar(&o.Sheet, string(option.Sheet), "", "read the sheet `NAME` of an xlsx file, or all")
	flags.Var(choiceOf(func(s string) { o.KeepMalformed = s == "keep" }, "stop", "keep"), string(option.OnError),
		"stop at a malformed record, or pass it through (default stop)")
}

// addPoolFlags adds --against, and the flags that say how its files are read.
func addPoolFlags(flags *pflag.FlagSet, paths *[]string, o *corpus.Options) {
	flags.StringArrayVar(paths, string(option.Against), nil,
		"also match the records of `FILE`, which always win and are never written; may be repeated")
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.SortFlags = false
	addInputFlags(own, o)
	own.VisitAll(func(flag *pflag.Flag) {
		name := option.Name(flag.Name)
		argument, _ := pflag.UnquoteUsage(flag)
		if name != option.OnError {
			flags.Var(flag.Value, string(name.ForPool()),
				fmt.Sprintf("%s `%s` for the files of --against", name, argument))
		}
	})
}

// addOutputFlags adds the flags of the commands that drop records. They annotate with columns of their own.
func addOutputFlags(flags *pflag.FlagSet, spec *job.OutputSpec, annotations string) {
	flags.StringVarP(&spec.Output, "output", option.OutputLetter, "",
		"write the kept records to `OUTPUT`: a file, a FOLDER/, or - for standard output")
	flags.StringVar(&spec.Report, string(option.Report), "",
		"write the report to `FILE`: .csv, .tsv, .jsonl or .xlsx (default OUTPUT.report.csv)")
	flags.StringVar(&spec.Dropped, "dropped", "", "save the dropped records, whole, in `FILE`")
	flags.BoolVar(&spec.Annotate, string(option.Annotate), false,
		"drop nothing: write every record, with its "+annotations+" and action as added columns")
	flags.Var(parsed("N%|N", &spec.MaxDrop, job.ParseDropLimit), string(option.MaxDrop),
		"write none of the input's records, and exit with 3, if more would be dropped without a decision")
	flags.BoolVar(&spec.DryRun, "dry-run", false, "write none of the input's records, but all else")
}

// addJobFlags adds the flags of every command that reads files.
func addJobFlags(flags *pflag.FlagSet, spec *job.Spec) {
	addMatchFlags(flags, &spec.Options)
	addInputFlags(flags, &spec.Reading)
	addSearchFlags(flags, &spec.Options)
}

// addRunFlags adds the flags that dedup and pairs have in common.
func addRunFlags(flags *pflag.FlagSet, spec *job.Spec) {
	addSummaryFlag(flags, spec)
	addJobFlags(flags, spec)
	flags.BoolVar(&spec.Options.Audit, string(option.Audit), false,
		"measure the recall, by an exact search for a sample of the records")
	addPoolFlags(flags, &spec.Against, &spec.AgainstReading)
	addWorkFlags(flags, spec)
}

func addSummaryFlag(flags *pflag.FlagSet, spec *job.Spec) {
	flags.StringVar(&spec.Summary, "summary", "", "write counts, settings and timings to the JSON `FILE`")
}

// addWorkFlags adds the flags that say where the work is done.
func addWorkFlags(flags *pflag.FlagSet, spec *job.Spec) {
	addMemoryFlag(flags, spec)
	flags.StringVar(&spec.WorkDir, string(option.WorkDir), "",
		"keep the work in `DIR`, so that a stopped run resumes (default: in memory, or else beside the output)")
	flags.Var(choice(&spec.Cluster, job.Slurm, job.ByHand), string(option.Cluster),
		"run the tasks on Slurm, or list them for another scheduler; needs --work-dir")
	flags.StringArrayVar(&spec.Sbatch, string(option.Sbatch), nil,
		"pass `OPTION` to sbatch, as in --sbatch=--partition=long; may be repeated")
}

func addMemoryFlag(flags *pflag.FlagSet, spec *job.Spec) {
	flags.Var(parsed("SIZE", &spec.Memory, parseSize), string(option.Memory),
		"the most that the process may take, such as 512MiB or 8G (default by the container or machine)")
}

func needsInput(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("name a file or folder to read, or - for standard input")
	}
	return nil
}
