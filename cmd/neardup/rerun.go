package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// rerunArguments returns a command line, which cmd has accepted, as review is to
// repeat it: the command's name first, without --decisions, and no dry run.
func rerunArguments(cmd *cobra.Command, line []string) []string {
	flags, named := cmd.Flags(), false
	kept := []string{cmd.Name()}
	// The configuration may ask for a dry run too, and only a flag outranks it.
	if dry := flags.Lookup("dry-run"); flags.Changed("config") && (dry.Changed || dry.Value.String() == "true") {
		kept = append(kept, "--dry-run=false")
	}
	for len(line) > 0 && line[0] != "--" {
		word, end := line[0], 1
		if takesNextWord(flags, word) {
			end = min(2, len(line))
		}
		if name, _, _ := strings.Cut(word, "="); word == cmd.Name() && !named {
			named = true
		} else if name != "--decisions" && name != "--dry-run" {
			kept = append(kept, line[:end]...)
		}
		line = line[end:]
	}
	return slices.Concat(kept, line)
}

func takesNextWord(flags *pflag.FlagSet, word string) bool {
	needsValue := func(flag *pflag.Flag) bool { return flag != nil && flag.NoOptDefVal == "" }
	if name, long := strings.CutPrefix(word, "--"); long {
		return needsValue(flags.Lookup(name))
	}
	for i := 1; i < len(word) && word[0] == '-'; i++ {
		if needsValue(flags.ShorthandLookup(word[i : i+1])) {
			return i == len(word)-1
		}
	}
	return false
}
