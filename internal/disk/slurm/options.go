package slurm

import (
	"fmt"
	"strings"

	"github.com/neardup/neardup/internal/base/option"
)

const (
	setByUs     = "neardup sets that itself"
	needsJobIDs = "neardup needs sbatch to submit the job and print its id at once"
)

// reserved is the options of sbatch that would take the jobs out of our hands.
var reserved = []struct {
	long  string
	short rune
	why   string
}{
	{"array", 'a', setByUs},
	{"dependency", 'd', setByUs},
	{"kill-on-invalid-dep", 0, setByUs},
	{"job-name", 'J', "neardup finds its jobs by their name; label them with --comment"},
	{"output", 'o', "the logs go to the work folder"},
	{"error", 'e', "the logs go to the work folder"},
	{"open-mode", 0, setByUs},
	{"chdir", 'D', "tasks run in the current folder"},
	{"wrap", 0, "neardup supplies the script"},
	{"clusters", 'M', "squeue and scancel must look there too; set SLURM_CLUSTERS instead"},
	{"uid", 0, "only you can open the work folder"},
	{"wait", 'W', needsJobIDs},
	{"test-only", 0, needsJobIDs},
	{"quiet", 'Q', needsJobIDs},
	{"help", 'h', needsJobIDs},
	{"usage", 0, needsJobIDs},
	{"version", 'V', needsJobIDs},
}

// valueless is sbatch's other short options that more may follow, as in -vW.
const valueless = "HOsv"

// CheckOptions refuses the sbatch options that Run cannot work with.
func CheckOptions(options []string) error {
	for _, word := range options {
		if len(word) < 2 || word[0] != '-' || word == "--" {
			return fmt.Errorf(
				"%[1]s takes an option and its value as one word, such as %[1]s=--partition=short, not %[2]q",
				option.Sbatch, word)
		}
		name, _, _ := strings.Cut(word, "=")
		name, long := strings.CutPrefix(name, "--")
		letters := strings.TrimLeft(word[1:], valueless)
		for _, r := range reserved {
			// sbatch accepts any beginning of a long option's name.
			if long && strings.HasPrefix(r.long, name) || !long && strings.IndexRune(letters, r.short) == 0 {
				return fmt.Errorf("%s cannot pass %s: %s", option.Sbatch, word, r.why)
			}
		}
	}
	return nil
}
