package companion

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/base/phrase"
)

// Rerun returns the line for a POSIX shell that repeats the run with a
// decisions file, whose path is taken from the current directory.
func (h *Header) Rerun(decisions string) string {
	line := phrase.ShellLine(append([]string{"neardup"}, h.Arguments(decisions)...)...)
	if h.ranHere() {
		return line
	}
	return phrase.ShellLine("cd", h.Directory) + " && " + line
}

func (h *Header) ranHere() bool {
	here, _ := os.Getwd()
	return here == h.Directory
}

// Arguments are those of Rerun, for the run's own directory, with some flags ahead of its own.
func (h *Header) Arguments(decisions string, flags ...string) []string {
	if absolute, err := filepath.Abs(decisions); err == nil && !h.ranHere() {
		decisions = absolute
	}
	own := h.Command
	if len(own) > 0 && own[0] == "dedup" {
		own = own[1:]
	}
	end := slices.Index(own, "--") // all that follows it names an input
	if end < 0 {
		end = len(own)
	}
	return slices.Concat([]string{"dedup"}, flags, own[:end], []string{option.Decisions.String(), decisions}, own[end:])
}

// InputsHaveChanged reports whether a file that the run has read is here, and is newer than the run.
func (h *Header) InputsHaveChanged(ran time.Time) bool {
	return slices.ContainsFunc(h.Inputs, func(path string) bool {
		info, err := os.Stat(h.pathOf(path))
		return err == nil && info.Mode().IsRegular() && info.ModTime().After(ran)
	})
}

// pathOf returns a path of the run as seen from the current directory.
func (h *Header) pathOf(path string) string {
	if filepath.IsAbs(path) || h.ranHere() {
		return path
	}
	return filepath.Join(h.Directory, path)
}
