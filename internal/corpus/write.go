package corpus

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
)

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

func (c *Corpus) write(ctx context.Context, t Target, out output) error {
	out.files, out.options = c.files[t.from:t.to], c.opts
	compression := compressionOf(t.Path)
	threads, done, err := c.mode.startWriting(ctx, out.files, compression)
	if err != nil {
		return err
	}
	defer done()
	out.threads = threads
	if out.names != nil {
		if err := checkNames(ctx, out.threads, out.files, out.names); err != nil {
			return err
		}
	}
	if out.model, err = modelOf(out.files); err != nil {
		return err
	}
	f := out.model
	if out.head, err = f.bytesAt(0, f.Head, new([]byte)); err != nil {
		return err
	}
	if out.tail, err = f.bytesAt(f.length-f.Tail, f.length, new([]byte)); err != nil {
		return err
	}
	write := formatNamed(f.kind.name).write
	if compression == nil {
		return write(ctx, out)
	}
	packer, err := compression.pack(ctx, out.Writer, out.threads)
	if err != nil {
		return err
	}
	out.Writer = packer
	err = write(ctx, out)
	return cmp.Or(err, packer.Close())
}

// Omits reports whether the target should not exist at all: it is the copy of
// a one-document file whose document is not kept.
func (c *Corpus) Omits(t Target, selection Selection) (bool, error) {
	f := c.files[t.from]
	if !formatNamed(f.kind.name).isOneRecord {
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
		return files[max(0, slices.IndexFunc(files, func(f *file) bool { return f.Shape != "" }))], nil
	}
	for _, f := range files[at:] {
		if f.Records > 0 && f.Shape != files[at].Shape {
			return nil, fmt.Errorf("%s and %s differ in their columns or layout, so they cannot go into one file; %s",
				files[at].name(), f.name(), useFolder)
		}
	}
	return files[at], nil
}
