package companion

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Rerun returns the line for a POSIX shell that repeats the run with a
// decisions file, whose path is taken from the current directory.
func (h *Header) Rerun(decisions string) string {
	var moving string
	if here, _ := os.Getwd(); here != h.Directory {
		if absolute, err := filepath.Abs(decisions); err == nil {
			decisions = absolute
		}
		moving = ShellLine("cd", h.Directory) + " && "
	}
	arguments := h.Command
	if len(arguments) > 0 && arguments[0] == "dedup" {
		arguments = arguments[1:]
	}
	end := slices.Index(arguments, "--") // all that follows it names an input
	if end < 0 {
		end = len(arguments)
	}
	return moving + ShellLine(slices.Concat([]string{"neardup", "dedup"}, arguments[:end], []string{"--decisions", decisions}, arguments[end:])...)
}

// ShellLine joins words, quoting those that a POSIX shell would change.
func ShellLine(words ...string) string {
	plain := regexp.MustCompile(`^[\p{L}\p{N}_+:,./-][\p{L}\p{N}_+:,./=-]*$`)
	words = slices.Clone(words)
	for i, word := range words {
		if !plain.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
