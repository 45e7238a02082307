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
	files      []*file
	model      *file // the one whose head and tail stand for all
	head, tail []byte
	threads    int
	options    Options // for a stored file that has to be read again

	selection Selection
	only      bool     // nothing but the head and the kept records
	names     []string // of the columns to add
}

// Write writes the target's records that the selection keeps, in the format that
// they came in, compressed if the target's name says so. It may run beside any
// other method. The writers of a stored corpus share its room, and wait for it.
func (c *Corpus) Write(ctx context.Context, t Target, w io.Writer, selection Selection) error {
	return c.write(ctx, t, output{Writer: w, selection: selection})
}

// WriteOnly is Write without the blank lines and empty rows between records.
func (c *Corpus) WriteOnly(ctx context.Context, t Target, w io.Writer, selection Selection) error {
	return c.write(ctx, t, output{Writer: w, selection: selection, only: true})
}

// WriteAnnotated is Write for all records, with string columns added.
func (c *Corpus) WriteAnnotated(ctx context.Context, t Target, w io.Writer, names []string, selection Selection) error {
	return c.write(ctx, t, output{Writer: w, selection: selection.keepingAll(), names: names})
}

func (c *Corpus) write(ctx context.Context, t Target, out output) (err error) {
	out.files, out.threads = c.files[t.from:t.to], c.threads
	compression := compressionOf(t.Path)
	if c.storage != nil {
		var bytes int64
		out.threads, bytes = c.threadsToWrite(out.files, compression)
		bytes = min(bytes, int64(c.storage.room.Bytes))
		if err := c.storage.writing.Acquire(ctx, bytes); err != nil {
			return err
		}
		defer c.storage.writing.Release(bytes)
		out.options = c.storage.listing.Options
	}
	if out.names != nil {
		if err := checkNames(ctx, out.threads, out.files, out.names); err != nil {
			return err
		}
	}
	if out.model, err = modelOf(out.files); err != nil {
		return err
	}
	f := out.model
	if out.head, err = f.bytesAt(0, f.head, new([]byte)); err != nil {
		return err
	}
	if out.tail, err = f.bytesAt(f.length-f.tail, f.length, new([]byte)); err != nil {
		return err
	}
	if compression == nil {
		return f.format.write(ctx, out)
	}
	packer, err := compression.pack(ctx, out.Writer, out.threads)
	if err != nil {
		return err
	}
	out.Writer = packer
	err = f.format.write(ctx, out)
	if closeErr := packer.Close(); err == nil {
		err = closeErr
	}
	return err
}

// Omits reports whether the target should not exist at all: it is the copy of
// a one-document file whose document is not kept.
func (c *Corpus) Omits(t Target, selection Selection) (bool, error) {
	f := c.files[t.from]
	if f.format.name != documentFormat {
		return false, nil
	}
	selected, err := selection(f.first, f.first+1)
	return err == nil && !selected.Keep(f.first), err
}

// CheckTarget fails as writing would if the target's inputs do not fit together.
func (c *Corpus) CheckTarget(t Target) error {
	_, err := modelOf(c.files[t.from:t.to])
	return err
}

// modelOf returns the first file with records, or else the first with a head.
// A file without records goes with any other.
func modelOf(files []*file) (*file, error) {
	at := slices.IndexFunc(files, func(f *file) bool { return f.Records > 0 })
	if at < 0 {
		return files[max(0, slices.IndexFunc(files, func(f *file) bool { return f.shape != "" }))], nil
	}
	for _, f := range files[at:] {
		if f.Records > 0 && f.shape != files[at].shape {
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
	return checkNames(ctx, c.threadsToRead(), c.files, names)
}

func checkNames(ctx context.Context, threads int, files []*file, names []string) error {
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
			if err := checkJSONNames(ctx, f, names, threads); err != nil {
				return err
			}
		}
	}
	return nil
}

func nameTaken(name string) error {
	return fmt.Errorf("the column %s, which --annotate adds, is there already; remove or rename it, or annotate the original file", quote(name))
}
