package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/corpus"
)

// flagValue is a flag whose argument is checked as it is parsed.
type flagValue struct {
	placeholder string
	set         func(string) error
}

func (v flagValue) String() string     { return "" }
func (v flagValue) Type() string       { return v.placeholder }
func (v flagValue) Set(s string) error { return v.set(s) }

// completed is a flag with values for the shell to offer.
type completed struct {
	flagValue
	offers []string
}

// choice takes one of the values, by the name that it prints as.
func choice[T any](set func(T), values ...T) completed {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = fmt.Sprint(value)
	}
	return completed{flagValue{strings.Join(names, "|"), func(s string) error {
		at := slices.Index(names, s)
		if at < 0 {
			return fmt.Errorf("must be one of %s", strings.Join(names, ", "))
		}
		set(values[at])
		return nil
	}}, names}
}

func addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if value, ok := flag.Value.(completed); ok {
			// It fails only for a flag that is missing or registered twice.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(value.offers, cobra.ShellCompDirectiveNoFileComp))
		}
	})
}

// positive refuses the zero that the engine would take for "use the default".
func positive[T int | float64](placeholder string, target *T) flagValue {
	kind := "number"
	if _, whole := any(*target).(int); whole {
		kind = "whole number"
	}
	return flagValue{placeholder, func(s string) error {
		value, err := strconv.ParseFloat(s, 64)
		if *target = T(value); err != nil || value <= 0 || float64(*target) != value {
			return fmt.Errorf("must be a %s above 0", kind)
		}
		return nil
	}}
}

// addMatchFlags adds the flags that say what a match is.
func addMatchFlags(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(choice(func(s string) { o.Preset = engine.Preset(s) }, "auto", "question", "post", "document"), "preset",
		"char:2 at 0.7, char:5 at 0.7 or word:5 at 0.8 (default auto: by typical length)")
	flags.Var(flagValue{"char:K|word:K", func(s string) error { return o.Shingle.UnmarshalText([]byte(s)) }}, "shingle",
		"compare runs of K characters or words (default by preset)")
	flags.Var(positive("T", &o.Threshold), "threshold", "least Jaccard similarity of a match, up to 1 (default by preset)")
	flags.Var(choice(func(s string) { o.Verbatim = s == "none" }, "default", "none"), "normalize",
		"even out case, width, spaces and punctuation, or not")
	flags.Var(flagValue{"REGEXP", func(s string) error {
		pattern, err := regexp.Compile(s)
		o.Ignore = append(o.Ignore, pattern)
		return err
	}}, "ignore", "leave what matches out of the comparison; may be repeated")
}

// addVerdictFlags adds the flags that say which verdict a match gets.
func addVerdictFlags(flags *pflag.FlagSet, o *engine.Options, rules *rulesFile) {
	flags.StringVar(&rules.path, "rules", "", "`FILE|none` adds wording rules of your own, or turns all off")
	flags.Var(choice(func(s string) { o.Conflicts = engine.Switch(s) }, "on", "off"), "conflicts",
		"leave to a person each match whose numbers, negations, order or marks differ (default on; off for documents)")
}

// addSearchFlags adds the flags that say how matches are found.
func addSearchFlags(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(choice(func(s string) { o.Method = engine.Method(s) }, "minhash", "exact", "reference"), "method",
		"how pairs are found (default minhash)")
	addBandingFlags(flags, o)
	addMachineFlags(flags, o)
}

func addMachineFlags(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(completed{flagValue{"auto|avx2|neon|go", func(s string) error {
		o.Kernel = engine.Kernel(s) // the engine knows which can run here
		return nil
	}}, []string{string(engine.KernelAuto), string(engine.KernelAVX2), string(engine.KernelNEON), string(engine.KernelGo)}}, "kernel", "instruction set; never changes the result")
	flags.Var(positive("N", &o.Threads), "threads", "never changes the result (default all cores)")
}

func addBandingFlags(flags *pflag.FlagSet, o *engine.Options) {
	flags.Var(positive("P", &o.Recall), "recall", "least chance of finding a pair at the threshold (default 0.999)")
	flags.Var(positive("B", &o.Bands), "bands", "number of MinHash bands, with --rows (default planned)")
	flags.Var(positive("R", &o.Rows), "rows", "rows in each band, with --bands")
	flags.Uint64Var(&o.Seed, "seed", 0, "pick the hash functions by the number `N`")
}

// addInputFlags adds the flags that say how files are read.
func addInputFlags(flags *pflag.FlagSet, o *corpus.Options) {
	flags.StringSliceVar(&o.Text, "text", nil, "compare the columns `COL[,COL]`, by name, position or JSON path (default a well-known name)")
	flags.StringVar(&o.ID, "id", "", "name records by the column `COL` (default the line number)")
	flags.Var(choice(func(s string) { o.Header = s }, "yes", "no"), "header", "whether the first row names the columns")
	flags.Var(choice(func(s string) { o.Format = s }, corpus.Formats()...), "format", "read as `FORMAT`: "+strings.Join(corpus.Formats(), ", ")+" (default by extension)")
	flags.StringVar(&o.Encoding, "encoding", "", "read text in the encoding `NAME`, such as gb18030 (default UTF-8)")
	flags.StringVar(&o.Sheet, "sheet", "", "read the sheet `NAME` of an xlsx file")
	flags.Var(choice(func(s string) { o.KeepMalformed = s == "keep" }, "stop", "keep"), "on-error",
		"stop at a malformed record, or pass it through (default stop)")
}

// addPoolFlags adds --against, and the flags that say how its files are read.
func addPoolFlags(flags *pflag.FlagSet, paths *[]string, o *corpus.Options) {
	flags.StringArrayVar(paths, "against", nil, "also match the records of `FILE`, which always win and are never written; may be repeated")
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.SortFlags = false
	addInputFlags(own, o)
	own.VisitAll(func(flag *pflag.Flag) {
		if argument, _ := pflag.UnquoteUsage(flag); flag.Name != "on-error" {
			flags.Var(flag.Value, "against-"+flag.Name, fmt.Sprintf("--%s `%s` for the files of --against", flag.Name, argument))
		}
	})
}
