package publish

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
)

// ErrConflict matches, by errors.Is, the error for an output that is also an
// input or another output.
var ErrConflict = errors.New("choose another name for the output")

// claims records which files are spoken for, and by whom.
type claims struct {
	existing map[uint64][]claim // by fileKey
	targets  map[string]string  // for files that do not exist yet
	stdio    map[*os.File]string
}

type claim struct {
	info  fs.FileInfo
	owner string
}

// claimInputs also returns the privacy of the sources.
func claimInputs(opts Options) (c claims, privacy Privacy) {
	c = claims{map[uint64][]claim{}, map[string]string{}, map[*os.File]string{}}
	for i, path := range slices.Concat(opts.Sources, opts.Inputs) {
		stat, owner := func() (fs.FileInfo, error) { return os.Stat(path) }, "the input "+path
		if path == "-" {
			stat, owner = opts.Stdin.Stat, "standard input"
		}
		// A missing input is for its reader to report. Inputs may repeat.
		if info, err := stat(); err == nil {
			c.claimExisting(info, owner)
			if i < len(opts.Sources) {
				privacy = privacy.and(info)
			}
		}
	}
	return c, privacy
}

func (c claims) claimOutput(o *output, info fs.FileInfo) error {
	owner, rival := "the output "+o.path, ""
	if o.path == "-" {
		owner = "standard output"
	}
	if o.stdio != nil {
		rival, c.stdio[o.stdio] = c.stdio[o.stdio], owner
	}
	if info == nil {
		target := o.target
		if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
			target = strings.ToLower(target) // their disks usually ignore case
		}
		rival, c.targets[target] = c.targets[target], owner
	} else if rival == "" {
		rival = c.claimExisting(info, owner)
	}
	if rival == "" {
		return nil
	}
	return conflict(owner, rival)
}

// claimExisting returns the file's earlier owner, if it has one.
func (c claims) claimExisting(info fs.FileInfo, owner string) (rival string) {
	// Nothing is overwritten in a terminal, a socket or /dev/null.
	if info.Mode()&(fs.ModeCharDevice|fs.ModeSocket) != 0 {
		return ""
	}
	key := fileKey(info)
	for _, earlier := range c.existing[key] {
		if os.SameFile(earlier.info, info) {
			return earlier.owner
		}
	}
	c.existing[key] = append(c.existing[key], claim{info, owner})
	return ""
}
