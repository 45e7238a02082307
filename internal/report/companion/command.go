package companion

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/phrase"
)

// Rerun returns the line for a POSIX shell that repeats the run with a
// decisions file, whose path is taken from the current directory.
func (h *Header) Rerun(decisions string) string {
	var moving string
	if here, _ := os.Getwd(); here != h.Directory {
		if absolute, err := filepath.Abs(decisions); err == nil {
			decisions = absolute
		}
		moving = phrase.ShellLine("cd", h.Directory) + " && "
	}
	arguments := h.Command
	if len(arguments) > 0 && arguments[0] == "dedup" {
		arguments = arguments[1:]
	}
	end := slices.Index(arguments, "--") // all that follows it names an input
	if end < 0 {
		end = len(arguments)
	}
	command := append([]string{"neardup", "dedup"}, arguments[:end]...)
	command = append(command, option.Decisions.String(), decisions)
	return moving + phrase.ShellLine(append(command, arguments[end:]...)...)
}
