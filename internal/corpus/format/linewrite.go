package format

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// An Editor appends a record of one batch in another form than it came in,
// with the values of the added columns if there are any.
type Editor func(dst, record []byte, values []string) []byte

// IfAnnotating returns editorFor if columns are added, or else a function that edits nothing.
func (out Output) IfAnnotating(editorFor func(*batch.Batch) Editor) func(*batch.Batch) Editor {
	if out.Names == nil {
		return func(*batch.Batch) Editor { return nil }
	}
	return editorFor
}

// WriteHead starts the output, with a byte-order mark if an input had one.
func (out Output) WriteHead(head []byte) error {
	if slices.ContainsFunc(out.Files, func(f *batch.File) bool { return f.Marked }) {
		head = append([]byte(source.ByteOrderMark), head...)
	}
	_, err := out.Write(head)
	return err
}

// WriteBatches renders the batches of all files on all threads, and writes them in order.
func (out Output) WriteBatches(ctx context.Context,
	render func(b *batch.Batch, last bool, buf []byte) ([]byte, error),
) error {
	refs, scratch := batch.Refs(out.Files), make([]batch.Batch, out.Threads)
	return parallel.Write(ctx, out.Threads, len(refs), out, func(worker, k int, buf []byte) ([]byte, error) {
		b, err := refs[k].Load(&scratch[worker], batch.RawSection, batch.ExtentSection)
		if err != nil {
			return nil, err
		}
		return render(b, k == len(refs)-1, buf)
	})
}

// Copier returns a function that appends one of the batch's records. edit may be nil.
func (out Output) Copier(b *batch.Batch, edit Editor) func(dst []byte, record int, selected Selected) []byte {
	var values []string
	return func(dst []byte, record int, selected Selected) []byte {
		raw := b.Bytes(b.Extents[record-b.First])
		if edit == nil {
			return append(dst, raw...)
		}
		if out.Names != nil {
			values = selected.Values(record, values[:0])
		}
		return edit(dst, raw, values)
	}
}

// WriteLines copies the files but for their dropped records, under one head.
// editorFor returns nil for a batch whose records stay as they are.
func (out Output) WriteLines(ctx context.Context, head []byte, editorFor func(*batch.Batch) Editor) error {
	if slices.ContainsFunc(out.Files, func(f *batch.File) bool { return f.BatchCount() > 0 }) {
		head = endLine(out.Model, slices.Clip(head))
	}
	if err := out.WriteHead(head); err != nil {
		return err
	}
	return out.WriteBatches(ctx, func(b *batch.Batch, last bool, buf []byte) ([]byte, error) {
		edit, copied := editorFor(b), 0
		appendRecord := out.Copier(b, edit)
		err := out.Selection.Each(b.First, b.First+b.Records, func(from, to int, selected Selected) error {
			for record := from; record < to; record++ {
				keep := selected.Keep(record)
				if keep && edit == nil && !out.Only {
					continue // to be copied in one run with its neighbours
				}
				extent := b.Extents[record-b.First]
				if !out.Only {
					buf = append(buf, b.Raw[copied:extent.From]...)
				}
				copied = source.SkipBreak(b.Raw, int(extent.To))
				if keep {
					buf = append(appendRecord(buf, record, selected), b.Raw[extent.To:copied]...)
				}
				if out.Only {
					buf = endLine(b.File, buf)
				}
			}
			return nil
		})
		if !out.Only {
			buf = append(buf, b.Raw[copied:]...)
		}
		if !last {
			buf = endLine(b.File, buf)
		}
		if !last && b.File.InBlocks && b.Offset+len(b.Raw) == b.File.Length && len(buf) > 0 {
			buf = append(buf, cmp.Or(b.File.LineBreak, "\n")...) // or its last block would run into the next file
		}
		return buf, err
	})
}

// endLine ends an open last line as the file's first ends, or else with LF.
func endLine(f *batch.File, lines []byte) []byte {
	if n := len(lines); n == 0 || lines[n-1] == '\n' || lines[n-1] == '\r' {
		return lines
	}
	return append(lines, cmp.Or(f.LineBreak, "\n")...)
}
