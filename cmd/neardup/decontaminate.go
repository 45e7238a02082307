package main

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/job"
)

func (a *app) decontaminateCommand() *cobra.Command {
	var spec job.DecontaminateSpec
	cmd := &cobra.Command{
		Use:   "decontaminate TRAIN... --against TEST... -o OUTPUT",
		Short: "Remove the training records that contain a test item",
		Long: `Write a copy of the training data without the records that contain an item of a
test set, and a report with the item and the passage for each. Every field of a
record is searched. An item's coverage is the share of its words that lie in
runs which the record has too. Paraphrases and translations are not found.`,
		Example: `  neardup decontaminate train.jsonl --against gsm8k.jsonl -o clean.jsonl
  neardup decontaminate shards/ --against benchmarks/ -o clean/ --clean-test unseen/
  neardup decontaminate train.parquet --against test.csv --dry-run --shingle word:13 --threshold 0`,
		Args: needsInput,
		RunE: func(cmd *cobra.Command, args []string) error {
			followLocale()
			inputs, tests, err := splitTests(args, os.Args[1:])
			if err != nil {
				return err
			}
			spec.Against = append(spec.Against, tests...)
			events := a.prepare(&spec.Spec, inputs)
			result, err := job.Decontaminate(cmd.Context(), spec, events)
			if err == nil || errors.As(err, new(*job.TooManyDroppedError)) {
				sayDecontaminated(result, &spec)
			}
			return listStages(err)
		},
	}
	flags := cmd.Flags()
	addOutputFlags(flags, &spec.OutputSpec, "item, coverage")
	flags.StringVar(&spec.CleanTest, "clean-test", "",
		"save the test items that no record contains in `PATH`: a file, or a FOLDER/")
	addSummaryFlag(flags, &spec.Spec)
	addContainFlags(flags, &spec.Contain)
	addInputFlags(flags, &spec.Reading)
	flags.Lookup(string(option.Text)).Usage = "search only the columns `COL[,COL]` (default every field)"
	addPoolFlags(flags, &spec.Against, &spec.AgainstReading)
	flags.Lookup(string(option.Against)).Usage = "search for the items of `TEST...`: files, or folders of them"
	addThreadsFlag(flags, &spec.Options)
	addWorkFlags(flags, &spec.Spec)
	return cmd
}

func addContainFlags(flags *pflag.FlagSet, o *engine.ContainOptions) {
	setShingle := func(s string) error { return o.Shingle.UnmarshalText([]byte(s)) }
	flags.Var(flagValue{"word:K|char:K", setShingle}, "shingle",
		"the length of a run; a Chinese character is a word (default word:8)")
	setThreshold := func(s string) (err error) {
		o.Threshold, err = strconv.ParseFloat(s, 64)
		o.AnyRun = o.Threshold == 0
		if err != nil || !(0 <= o.Threshold && o.Threshold <= 1) {
			return errors.New("must be a number from 0 to 1")
		}
		return nil
	}
	flags.Var(flagValue{"T", setThreshold}, "threshold",
		"least coverage of an item, up to 1; with 0, any shared run is enough (default 0.5)")
}

// splitTests takes from the arguments those that follow the value of --against on
// the command line, as a shell leaves them for --against tests/*.jsonl.
func splitTests(args, commandLine []string) (inputs, tests []string, _ error) {
	flag := option.Against.String()
	followsValue := false
	for k, word := range commandLine {
		switch {
		case strings.HasPrefix(word, flag+"="), k > 0 && commandLine[k-1] == flag:
			followsValue = true
		case strings.HasPrefix(word, "-"):
			followsValue = false
		case followsValue && slices.Contains(args, word):
			tests = append(tests, word)
		}
	}
	inputs = slices.Clone(args)
	for _, test := range tests {
		if at := slices.Index(inputs, test); at >= 0 {
			inputs = slices.Delete(inputs, at, at+1)
		}
	}
	switch {
	case len(inputs) > 0:
		return inputs, tests, nil
	case len(tests) == 1: // --against TEST TRAIN can mean nothing else
		return tests, nil, nil
	}
	return nil, nil, option.Errorf("name the training files before %s, which takes all files that follow it", flag)
}
