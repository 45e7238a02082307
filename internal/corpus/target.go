package corpus

import (
	"os"
	"path/filepath"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A Target is one file to write, and the inputs that go into it.
type Target struct {
	Path     string // "-" is standard output
	from, to int    // a range of the inputs
}

// Targets plans an output before any work: one target for each input if it
// names a folder, or else one for them all. It creates nothing.
func (in *Inputs) Targets(output string) ([]Target, error) {
	if output == "" {
		return nil, option.Errorf("the output has no name")
	}
	info, err := os.Stat(output)
	if os.IsPathSeparator(output[len(output)-1]) || output != source.Stdio && err == nil && info.IsDir() {
		return in.mirror(output)
	}
	first := in.list[0]
	for _, other := range in.list[1:] {
		if other.format != first.format {
			return nil, option.Errorf("%s is %s and %s is %s, so they cannot go into one file; %s",
				first.Name(), first.Kind.Name, other.Name(), other.Kind.Name, format.UseFolder)
		}
		if !first.format.Joins {
			return nil, option.Errorf("several %s files cannot go into one; %s", first.Kind.Name, format.UseFolder)
		}
	}
	// A name like the input's own is right whatever --format says it holds.
	if extension(output) != extension(first.Path) && first.format.Extensions != nil {
		if named := formatOf(output); named != nil && named != first.format || unsupported(output) != "" {
			return nil, option.Errorf("%s gets the input's format, which is %s: "+
				"end its name in %s, not .%s, or give the input's %s",
				show.Printable(output), first.Kind.Name, first.format.Extensions[0], extension(output), option.Format)
		}
	}
	return []Target{{output, 0, len(in.list)}}, nil
}

func (in *Inputs) mirror(folder string) ([]Target, error) {
	targets := make([]Target, len(in.list))
	taken := make(map[string]input, len(in.list))
	for i, input := range in.list {
		if input.Path == source.Stdio {
			return nil, option.Errorf("standard input has no name to take in the folder %s; name an output file",
				show.Printable(folder))
		}
		path := filepath.Join(folder, input.mirror)
		if other, clash := taken[path]; clash {
			return nil, option.Errorf("%s and %s would both be written to %s; "+
				"rename one, or give a folder that holds both as the input",
				other.Name(), input.Name(), show.Printable(path))
		}
		taken[path] = input
		targets[i] = Target{path, i, i + 1}
	}
	return targets, nil
}
