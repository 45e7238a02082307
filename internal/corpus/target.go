package corpus

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/neardup/neardup/internal/corpus/format/blocks"
	"github.com/neardup/neardup/internal/corpus/format/lines"
	"github.com/neardup/neardup/internal/corpus/format/parquet"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A Target is one file to write, and the inputs that go into it.
type Target struct {
	Path       string // "-" is standard output
	From, To   int    // a range of the inputs
	ConvertsTo string // a format; "" if the names of the files do not call for a new table
}

// RecordsOf returns the range of the records of a target's inputs.
func (c *Corpus) RecordsOf(t Target) (from, to int) {
	last := c.files[t.To-1]
	return c.files[t.From].First, last.First + last.Records
}

// Targets plans an output before any work: one target for each input if it
// names a folder, or else one for them all. It creates nothing, but has Read
// keep whole rows if the target may be a new table.
func (in *Inputs) Targets(output string) ([]Target, error) {
	if output == "" {
		return nil, option.Errorf("the output has no name")
	}
	info, err := os.Stat(output)
	if os.IsPathSeparator(output[len(output)-1]) || output != source.Stdio && err == nil && info.IsDir() {
		return in.mirror(output)
	}
	target, named := Target{Path: output, To: len(in.list)}, formatOf(output)
	err = in.checkCopy(output)
	isDocument := func(i input) bool { return i.format.IsOneRecord }
	if err != nil && named != nil && named.WriteTable != nil && !slices.ContainsFunc(in.list, isDocument) {
		target.ConvertsTo, err = named.Kind.Name, nil
	}
	in.opts.WholeRows = in.opts.WholeRows || target.ConvertsTo != "" || in.mayDifferInColumns()
	return []Target{target}, err
}

// orTable is the remedy for inputs that can be merged but not copied.
const orTable = "name a table to merge them into (.csv, .tsv, .jsonl, .json, .xlsx or .parquet), or " + format.UseFolder

// checkCopy fails unless the inputs can go into the output in the format that they came in.
func (in *Inputs) checkCopy(output string) error {
	first := in.list[0]
	for _, other := range in.list[1:] {
		switch {
		case other.format != first.format:
			return option.Errorf("%s is %s and %s is %s, so they cannot go into one file as they are; %s",
				first.Name(), first.Kind.Name, other.Name(), other.Kind.Name, orTable)
		case first.format.IsOneRecord:
			return option.Errorf("several %s files cannot go into one; %s", first.Kind.Name, format.UseFolder)
		case !first.format.Joins:
			return option.Errorf("several %s files cannot go into one as they are; %s", first.Kind.Name, orTable)
		}
	}
	// A name like the input's own is right whatever --format says it holds.
	isOwnName := extension(output) == extension(first.Path) && !source.IsWord(output) // that is read, but not written
	if isOwnName || first.format.IsOneRecord {
		return nil
	}
	own := first.format
	if own == blocks.Format {
		own = lines.Format
	}
	if named := formatOf(output); named != nil && named != own || unsupported(output) != "" {
		return option.Errorf("%s gets the input's format, which is %s, or else is a table: "+
			"end its name in %s, .csv, .jsonl, .xlsx or .parquet, not .%s, or give the input's %s",
			show.Printable(output), first.Kind.Name, own.Extensions[0], extension(output), option.Format)
	}
	return nil
}

// mayDifferInColumns is for tables that have to be merged if they do, which shows only
// once they are read. Larger ones are shards, for which whole rows would be a waste.
func (in *Inputs) mayDifferInColumns() bool {
	const mostBytes = 64 << 20
	own := in.list[0].format
	return len(in.list) > 1 && in.Size() <= mostBytes && own.WriteTable != nil && own != parquet.Format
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
		targets[i] = Target{Path: path, From: i, To: i + 1}
	}
	return targets, nil
}
