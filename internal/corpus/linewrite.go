package corpus

import (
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

func (out output) batches() (all []*batch) {
	for _, f := range out.files {
		all = append(all, f.batches...)
	}
	return all
}

// copier returns a function that appends the batch's record i. edit may be nil.
func (out output) copier(b *batch, edit editor) func(dst []byte, i int) []byte {
	var values []string
	return func(dst []byte, i int) []byte {
		if edit == nil {
			return append(dst, b.bytes(b.extents[i])...)
		}
		if out.values != nil {
			values = out.values(b.first+i, values[:0])
		}
		return edit(dst, b.bytes(b.extents[i]), values)
	}
}

// writeLines copies the files but for their dropped records, under one head.
// editorFor returns nil for a batch whose records stay as they are.
func (out output) writeLines(ctx context.Context, head []byte, editorFor func(*batch) editor) error {
	batches := out.batches()
	if len(batches) > 0 {
		head = out.model.endLine(slices.Clip(head))
	}
	if err := out.writeHead(head); err != nil {
		return err
	}
	return parallel.Write(ctx, out.threads, len(batches), out, func(_, k int, buf []byte) ([]byte, error) {
		b, from := batches[k], 0
		edit := editorFor(b)
		appendRecord := out.copier(b, edit)
		for i, extent := range b.extents {
			keep := out.keep(b.first + i)
			if keep && edit == nil && !out.only {
				continue // to be copied in one run with its neighbours
			}
			if !out.only {
				buf = append(buf, b.raw[from:extent.from]...)
			}
			if from = skipBreak(b.raw, int(extent.to)); keep {
				buf = append(appendRecord(buf, i), b.raw[extent.to:from]...)
			}
			if out.only {
				buf = b.file.endLine(buf)
			}
		}
		if !out.only {
			buf = append(buf, b.raw[from:]...)
		}
		if k+1 < len(batches) {
			buf = b.file.endLine(buf)
		}
		return buf, nil
	})
}

// endLine ends an open last line as the file's first ends, or else with LF.
func (f *file) endLine(lines []byte) []byte {
	if n := len(lines); n == 0 || lines[n-1] == '\n' || lines[n-1] == '\r' {
		return lines
	}
	if at := lineEnd(f.data, 0); at < len(f.data) {
		return append(lines, f.data[at:skipBreak(f.data, at)]...)
	}
	return append(lines, '\n')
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
