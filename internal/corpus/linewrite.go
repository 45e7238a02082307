package corpus

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
	refs, loaders := batchesOf(out.files), make([]loader, out.threads)
	return parallel.Write(ctx, out.threads, len(refs), out, func(worker, k int, buf []byte) ([]byte, error) {
		b, err := loaders[worker].load(refs[k], rawSection, extentSection)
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
		head = out.model.endLine(slices.Clip(head))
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
				if copied = skipBreak(b.raw, int(extent.to)); keep {
					buf = append(appendRecord(buf, record, selected), b.raw[extent.to:copied]...)
				}
				if out.only {
					buf = b.file.endLine(buf)
				}
			}
			return nil
		})
		if !out.only {
			buf = append(buf, b.raw[copied:]...)
		}
		if !last {
			buf = b.file.endLine(buf)
		}
		if !last && b.file.shape == blocksShape && b.offset+len(b.raw) == b.file.length && len(buf) > 0 {
			buf = append(buf, cmp.Or(b.file.lineBreak, "\n")...) // or its last block would run into the next file
		}
		return buf, err
	})
}

// endLine ends an open last line as the file's first ends, or else with LF.
func (f *file) endLine(lines []byte) []byte {
	if n := len(lines); n == 0 || lines[n-1] == '\n' || lines[n-1] == '\r' {
		return lines
	}
	return append(lines, cmp.Or(f.lineBreak, "\n")...)
}

// appendCells appends each value after a separator, in quotes if it needs them.
func appendCells(dst []byte, separator byte, values []string) []byte {
	for _, value := range values {
		if dst = append(dst, separator); needsQuotes(value, separator) {
			dst = appendQuoted(dst, value)
		} else {
			dst = append(dst, value...)
		}
	}
	return dst
}

// needsQuotes lets a quote inside a TSV value pass, because many readers of TSV
// know no quoting and the others take it for text.
func needsQuotes(value string, separator byte) bool {
	for i := range len(value) {
		if c := value[i]; c == separator || c == '\n' || c == '\r' || c == '"' && separator != '\t' {
			return true
		}
	}
	return strings.HasPrefix(strings.TrimLeft(value, " "), `"`)
}

func appendQuoted(dst []byte, value string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(value, `"`, `""`)...), '"')
}
