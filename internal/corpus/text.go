package corpus

import (
	"context"

	"github.com/neardup/neardup/internal/base/option"
)

// textFormat is a text file with a record on each line.
var textFormat = &format{
	kind:       kind{name: "text", isText: true, hasLines: true},
	extensions: []string{".txt", ".text"},
	joins:      true,
	read:       readText,
	write:      writeText,
}

// readText makes each line a record, unless no format was named and the lines
// plainly belong together.
func readText(ctx context.Context, f *file, opts Options) error {
	if opts.Format != "" {
		return readLines(ctx, f, opts, verbatim)
	}
	start, flag := newSurvey(f), opts.flag(option.Format)
	switch {
	case start.isBank():
		f.addNote("reading a bank with several lines to a question, and comparing stems and options; "+
			"%s text makes each line a record", flag)
		return readBank(ctx, f, opts)
	case opts.Drops && start.isTable():
		return option.Errorf("%s looks like CSV with cells that span lines, which dropping single lines would break up; "+
			"give %s csv, or %[2]s text to make each line a record", f.name(), flag)
	case opts.Drops && start.belongsInBlocks():
		return option.Errorf("the lines of %s belong together in blocks, which dropping single lines would break up; "+
			"give %s blocks to make each block a record, or %[2]s text to make each line one", f.name(), flag)
	}
	return readLines(ctx, f, opts, verbatim)
}

// writeText puts added columns after tabs.
func writeText(ctx context.Context, out output) error {
	if out.model.InBlocks {
		return blocksFormat.write(ctx, out)
	}
	return out.writeLines(ctx, nil, func(*batch) editor {
		if out.names == nil {
			return nil
		}
		return func(dst, line []byte, values []string) []byte {
			return appendCells(append(dst, line...), '\t', values)
		}
	})
}
