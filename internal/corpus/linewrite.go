package corpus

import (
	"cmp"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/parallel"
)

// An editor appends a record of one batch in another form than it came in,
// with the values of the added columns if there are any.
type editor func(dst, record []byte, values []string) []byte

// writeHead starts the output, with a byte-order mark if an input had one.
func (out output) writeHead(head []byte) error {
	if slices.ContainsFunc(out.files, func(f *file) bool { return f.marked }) {
		head = append([]byte(byteOrderMark), head...)
	}
	_, err := out.Write(head)
	return err
}

// writeBatches renders the batches of all files on all threads, and writes them in order.
func (out output) writeBatches(ctx context.Context, render func(b *batch, last bool, buf []byte) ([]byte, error)) error {
	refs, scratch := batchesOf(out.files), make([]batch, out.threads)
	return parallel.Write(ctx, out.threads, len(refs), out, func(worker, k int, buf []byte) ([]byte, error) {
		b, err := refs[k].load(&scratch[worker], rawSection, extentSection)
		if err != nil {
			return nil, err
		}
		return render(b, k == len(refs)-1, buf)
	})
}

// copier returns a function that appends one of the batch's records. edit may be nil.
func (out output) copier(b *batch, edit editor) func(dst []byte, record int, selected Selected) []byte {
	var values []string
	return func(dst []byte, record int, selected Selected) []byte {
		raw := b.bytes(b.extents[record-b.first])
		if edit == nil {
			return append(dst, raw...)
		}
		if out.names != nil {
			values = selected.Values(record, values[:0])
		}
		return edit(dst, raw, values)
	}
}

// writeLines copies the files but for their dropped records, under one head.
// editorFor returns nil for a batch whose records stay as they are.
func (out output) writeLines(ctx context.Context, head []byte, editorFor func(*batch) editor) error {
	if slices.ContainsFunc(out.files, func(f *file) bool { return f.batchCount() > 0 }) {
		head = endLine(out.model, slices.Clip(head))
	}
	if err := out.writeHead(head); err != nil {
		return err
	}
	return out.writeBatches(ctx, func(b *batch, last bool, buf []byte) ([]byte, error) {
		edit, copied := editorFor(b), 0
		appendRecord := out.copier(b, edit)
		err := out.selection.each(b.first, b.first+b.Records, func(from, to int, selected Selected) error {
			for record := from; record < to; record++ {
				keep := selected.Keep(record)
				if keep && edit == nil && !out.only {
					continue // to be copied in one run with its neighbours
				}
				extent := b.extents[record-b.first]
				if !out.only {
					buf = append(buf, b.raw[copied:extent.from]...)
				}
				copied = skipBreak(b.raw, int(extent.to))
				if keep {
					buf = append(appendRecord(buf, record, selected), b.raw[extent.to:copied]...)
				}
				if out.only {
					buf = endLine(b.file, buf)
				}
			}
			return nil
		})
		if !out.only {
			buf = append(buf, b.raw[copied:]...)
		}
		if !last {
			buf = endLine(b.file, buf)
		}
		if !last && b.file.InBlocks && b.offset+len(b.raw) == b.file.length && len(buf) > 0 {
			buf = append(buf, cmp.Or(b.file.LineBreak, "\n")...) // or its last block would run into the next file
		}
		return buf, err
	})
}

// endLine ends an open last line as the file's first ends, or else with LF.
func endLine(f *file, lines []byte) []byte {
	if n := len(lines); n == 0 || lines[n-1] == '\n' || lines[n-1] == '\r' {
		return lines
	}
	return append(lines, cmp.Or(f.LineBreak, "\n")...)
}
