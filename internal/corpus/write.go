package corpus

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
	"github.com/neardup/neardup/internal/corpus/source"
)

// WriteSelected writes the target's records that the selection keeps, in the format that they came in or as
// a new table, compressed if the target's name says so. A copy also has the blank lines and empty rows between
// records. It may run beside any other method. The writers of a stored corpus share its room, and wait for it.
func (c *Corpus) WriteSelected(ctx context.Context, t Target, w io.Writer, selection Selection, isCopy bool) error {
	return c.write(ctx, t, format.Output{Writer: w, Selection: selection, Only: !isCopy})
}

func (c *Corpus) write(ctx context.Context, t Target, out format.Output) error {
	out.Files, out.Options = c.files[t.From:t.To], c.opts
	compression := source.CompressionOf(t.Path)
	first, to := out.Files[0], c.conversionOf(t, out.Only)
	if to == nil && source.CompressionOf(first.Path) != nil && !first.Converted && !first.Kind.IsText {
		compression = nil // the name tells how it is packed within, as the input's does
	}
	threads, done, err := c.mode.startWriting(ctx, out.Files, compression)
	if err != nil {
		return err
	}
	defer done()
	out.Threads = threads
	if out.Names != nil {
		if err := checkNames(ctx, out.Threads, out.Files, out.Names); err != nil {
			return err
		}
	}
	write := writeCopy
	if to != nil {
		write = func(ctx context.Context, out format.Output) error { return writeTable(ctx, t, to, out) }
	}
	if compression == nil {
		return write(ctx, out)
	}
	packer, err := compression.Pack(ctx, out.Writer, out.Threads)
	if err != nil {
		return err
	}
	out.Writer = packer
	err = write(ctx, out)
	return cmp.Or(err, packer.Close())
}

// writeCopy writes the records in the format that they came in.
func writeCopy(ctx context.Context, out format.Output) (err error) {
	out.Model, err = modelOf(out.Files)
	if err != nil {
		return err
	}
	f := out.Model
	out.Head, err = f.BytesAt(0, f.Head, new([]byte))
	if err != nil {
		return err
	}
	out.Tail, err = f.BytesAt(f.Length-f.Tail, f.Length, new([]byte))
	if err != nil {
		return err
	}
	return formatNamed(f.Kind.Name).Write(ctx, out)
}

// Omits reports whether the target should not exist at all: it is the copy of
// a one-document file whose document is not kept.
func (c *Corpus) Omits(t Target, selection Selection) (bool, error) {
	f := c.files[t.From]
	if !formatNamed(f.Kind.Name).IsOneRecord {
		return false, nil
	}
	selected, err := selection(f.First, f.First+1)
	return err == nil && !selected.Keep(f.First), err
}

// CheckTarget fails as writing would if the target's inputs do not fit together.
func (c *Corpus) CheckTarget(t Target) error {
	if c.conversionOf(t, false) != nil {
		return checkConversion(t, c.files[t.From:t.To])
	}
	_, err := modelOf(c.files[t.From:t.To])
	return err
}

// modelOf returns the first file with records, or else the first with a head.
// A file without records goes with any other.
func modelOf(files []*batch.File) (*batch.File, error) {
	at := slices.IndexFunc(files, func(f *batch.File) bool { return f.Records > 0 })
	if at < 0 {
		return files[max(0, slices.IndexFunc(files, func(f *batch.File) bool { return f.Shape != "" }))], nil
	}
	for _, f := range files[at:] {
		if f.Records > 0 && f.Shape != files[at].Shape {
			return nil, fmt.Errorf("%s and %s differ in their columns or layout, "+
				"so they cannot go into one file as they are; "+
				"name a table of another format to merge them into, or %s",
				files[at].Name(), f.Name(), format.UseFolder)
		}
	}
	return files[at], nil
}
