package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neardup/neardup/internal/base/memory"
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

// parsed is a flag whose argument a function turns into the target.
func parsed[T any](placeholder string, target *T, parse func(string) (T, error)) flagValue {
	return flagValue{placeholder, func(s string) (err error) {
		*target, err = parse(s)
		return err
	}}
}

// choice takes one of the values, by the name that it prints as.
func choice[T any](target *T, values ...T) completed {
	return choiceOf(func(value T) { *target = value }, values...)
}

func choiceOf[T any](set func(T), values ...T) completed {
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
			_ = cmd.RegisterFlagCompletionFunc(flag.Name,
				cobra.FixedCompletions(value.offers, cobra.ShellCompDirectiveNoFileComp))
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
		*target = T(value)
		if err != nil || value <= 0 || float64(*target) != value {
			return fmt.Errorf("must be a %s above 0", kind)
		}
		return nil
	}}
}

// parseSize reads G as GiB, as Slurm and Docker do.
func parseSize(s string) (*memory.Limit, error) {
	size := regexp.MustCompile(`^(\d+\.?\d*) *([KMGT]?)(I?B?)$`)
	parts := size.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(s)))
	if parts == nil {
		return nil, errors.New("must be a size such as 512MiB or 8GiB")
	}
	bytes, _ := strconv.ParseFloat(parts[1], 64)
	base := 1024.0
	if parts[3] == "B" {
		base = 1000
	}
	if parts[2] != "" {
		bytes *= math.Pow(base, float64(strings.Index("KMGT", parts[2])+1))
	}
	return new(memory.Limit(min(bytes, 1<<60))), nil
}
