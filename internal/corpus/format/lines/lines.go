// Package lines is the format "text": a record on each line. Unless that format was
// asked for, it hands a bank of questions to the package blocks.
package lines

import (
	"context"

	"github.com/neardup/neardup/internal/base/option"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/format/blocks"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// Format is a text file with a record on each line.
var Format = &format.Format{
	Kind:       source.Kind{Name: "text", IsText: true, HasLines: true},
	Extensions: []string{".txt", ".text"},
	Joins:      true,
	Splits:     true,
	Read:       read,
	Write:      write,
}

// read makes each line a record, unless no format was named and the lines
// plainly belong together.
func read(ctx context.Context, f *batch.File, opts reading.Options) error {
	if opts.Format != "" {
		return batch.ReadLines(ctx, f, opts, pick.Plain(opts))
	}
	start, flag := blocks.NewSurvey(f), opts.Flag(option.Format)
	switch {
	case start.IsBank():
		f.AddNote("reading a bank with several lines to a question, and comparing stems and options; "+
			"%s text makes each line a record", flag)
		return blocks.ReadBank(ctx, f, opts)
	case opts.Drops && start.IsTable():
		return option.Errorf("%s looks like CSV with cells that span lines, "+
			"which dropping single lines would break up; "+
			"give %s csv, or %[2]s text to make each line a record", f.Name(), flag)
	case opts.Drops && start.BelongsInBlocks():
		return option.Errorf("the lines of %s belong together in blocks, which dropping single lines would break up; "+
			"give %s blocks to make each block a record, or %[2]s text to make each line one", f.Name(), flag)
	}
	return batch.ReadLines(ctx, f, opts, pick.Plain(opts))
}

// write puts added columns after tabs.
func write(ctx context.Context, out format.Output) error {
	if out.Model.InBlocks {
		return blocks.Format.Write(ctx, out)
	}
	return out.WriteLines(ctx, nil, out.IfAnnotating(func(*batch.Batch) format.Editor {
		return func(dst, line []byte, values []string) []byte {
			return format.AppendCells(append(dst, line...), '\t', values)
		}
	}))
}
