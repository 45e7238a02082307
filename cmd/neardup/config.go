package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neardup/neardup/internal/base/option"
)

// commandLineOnly annotates a flag that a configuration does not set.
const commandLineOnly = "command-line-only"

// applyConfig sets the flags that the file names and the command line does not.
// One file can serve several commands: each passes over the flags of the others.
func applyConfig(cmd *cobra.Command, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the configuration: %w", err)
	}
	var values map[string]any
	file, err := toml.Decode(string(text), &values)
	if err != nil {
		return option.Errorf("%s, %s; write each line as name = \"value\"",
			path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	for _, key := range file.Keys() {
		name := key[0]
		known := slices.ContainsFunc(cmd.Root().Commands(), func(c *cobra.Command) bool { return c.Flag(name) != nil })
		flag := cmd.Flag(name)
		switch {
		case !known || name == "config" || name == "help":
			err = fmt.Errorf(
				"there is no setting %q; the keys are the long names of the flags, without dashes in front", name)
		case flag != nil && !flag.Changed && flag.Annotations[commandLineOnly] == nil:
			err = setFlag(flag, values[name])
		}
		if err != nil {
			return option.Errorf("%s, line %d: %w", path, lineOf(text, name), err)
		}
	}
	return nil
}

func setFlag(flag *pflag.Flag, value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	} else if len(list) > 1 && !takesList(flag) {
		return fmt.Errorf("%s takes one value, not a list", flag.Name)
	}
	for _, item := range list {
		switch item.(type) {
		case string, bool, int64, float64:
			if err := flag.Value.Set(fmt.Sprint(item)); err != nil {
				return fmt.Errorf("%s: %w", flag.Name, err)
			}
		default:
			return fmt.Errorf("%s takes a string, a number, true or false", flag.Name)
		}
	}
	return nil
}

func takesList(flag *pflag.Flag) bool {
	_, isList := flag.Value.(pflag.SliceValue)
	return isList || flag.Name == "ignore"
}

// lineOf finds where a key is set, which the parser does not tell.
func lineOf(text []byte, key string) int {
	at := regexp.MustCompile(`(?m)^[ \t\x{FEFF}\["']*` + regexp.QuoteMeta(key) + `["' \t]*[=.\]]`).FindIndex(text)
	if at == nil {
		return 1
	}
	return 1 + strings.Count(string(text[:at[0]]), "\n")
}
