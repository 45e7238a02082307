package corpus

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
)

// An output is what a format needs to write one target.
type output struct {
	io.Writer
	files   []*file
	model   *file // the one whose head and tail stand for all
	threads int

	keep func(record int) bool
	only bool // nothing but the head and the kept records

	names  []string // of the columns to add
	values func(record int, dst []string) []string
}

// Write writes the target's records for which keep is true, in the format that
// they came in, compressed if the target's name says so. It calls keep from
// many goroutines, and may run beside any other method.
func (c *Corpus) Write(ctx context.Context, t Target, w io.Writer, keep func(i int) bool) error {
	return c.write(ctx, t, output{Writer: w, keep: keep})
}

// WriteOnly is Write without the blank lines and empty rows between records.
func (c *Corpus) WriteOnly(ctx context.Context, t Target, w io.Writer, want func(i int) bool) error {
	return c.write(ctx, t, output{Writer: w, keep: want, only: true})
}

// WriteAnnotated is Write for all records, with string columns added. values
// appends a record's to dst, one for each name, and is called from many
// goroutines.
func (c *Corpus) WriteAnnotated(ctx context.Context, t Target, w io.Writer, names []string, values func(i int, dst []string) []string) error {
	if err := c.checkNames(ctx, c.files[t.from:t.to], names); err != nil {
		return err
	}
	return c.write(ctx, t, output{Writer: w, keep: func(int) bool { return true }, names: names, values: values})
}

func (c *Corpus) write(ctx context.Context, t Target, out output) (err error) {
	out.files, out.threads = c.files[t.from:t.to], c.threads
	if out.model, err = modelOf(out.files); err != nil {
		return err
	}
	compression := compressionOf(t.Path)
	if compression == nil {
		return out.model.format.write(ctx, out)
	}
	packer, err := compression.pack(ctx, out.Writer, c.threads)
	if err != nil {
		return err
	}
	out.Writer = packer
	err = out.model.format.write(ctx, out)
	if closeErr := packer.Close(); err == nil {
		err = closeErr
	}
	return err
}

// Omits reports whether the target should not exist at all: it is the copy of
// a one-document file whose document is not kept.
func (c *Corpus) Omits(t Target, keep func(i int) bool) bool {
	f := c.files[t.from]
	return f.format.name == documentFormat && !keep(f.first)
}

// CheckTarget fails as writing would if the target's inputs do not fit together.
func (c *Corpus) CheckTarget(t Target) error {
	_, err := modelOf(c.files[t.from:t.to])
	return err
}

// modelOf returns the first file with records, or else the first with a head.
// A file without records goes with any other.
func modelOf(files []*file) (*file, error) {
	at := slices.IndexFunc(files, func(f *file) bool { return f.records > 0 })
	if at < 0 {
		return files[max(0, slices.IndexFunc(files, func(f *file) bool { return f.shape != "" }))], nil
	}
	for _, f := range files[at:] {
		if f.records > 0 && f.shape != files[at].shape {
			return nil, fmt.Errorf("%s and %s differ in their columns or layout, so they cannot go into one file; %s",
				files[at].name(), f.name(), useFolder)
		}
	}
	return files[at], nil
}

// CheckAnnotate fails if an input's format has no room for added columns.
func (in *Inputs) CheckAnnotate() error {
	for _, input := range in.list {
		if err := input.checkAnnotate(); err != nil {
			return err
		}
	}
	return nil
}

func (in input) checkAnnotate() error {
	if in.format.name == documentFormat {
		return usagef("--annotate adds columns, and %s is one document; the report has the verdicts", in.name())
	}
	return nil
}

// CheckNames fails as WriteAnnotated would if an input has one of the names.
func (c *Corpus) CheckNames(ctx context.Context, names []string) error {
	return c.checkNames(ctx, c.files, names)
}

func (c *Corpus) checkNames(ctx context.Context, files []*file, names []string) error {
	for _, f := range files {
		if err := f.checkAnnotate(); err != nil {
			return err
		}
		if f.width+len(names) > maxColumns {
			return fmt.Errorf("%s has no room for more columns under the limit of 16,384; remove some, or leave out --annotate", f.name())
		}
		for _, column := range f.columns {
			// Databases take names without regard to case.
			if !column.nested && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, column.name) }) {
				return fmt.Errorf("%s: %w", f.name(), nameTaken(column.name))
			}
		}
		if f.shape == jsonArray || f.shape == jsonValues {
			if err := checkJSONNames(ctx, f, names, c.threads); err != nil {
				return err
			}
		}
	}
	return nil
}

func nameTaken(name string) error {
	return fmt.Errorf("the column %s, which --annotate adds, is there already; remove or rename it, or annotate the original file", quote(name))
}
