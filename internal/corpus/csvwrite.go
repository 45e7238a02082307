package corpus

import (
	"bytes"
	"context"
	"slices"
)

func writeTable(ctx context.Context, out output) error {
	// Added columns stand to the right of the widest row, so that no cell of a
	// ragged one is taken for theirs.
	width := out.model.Width
	for _, f := range out.files {
		if f.Records > 0 {
			width = max(width, f.Width)
		}
	}
	head := out.head
	if t := out.model.Details.(syntax); out.names != nil && t.HasHeader {
		header := head[t.Header.From:t.Header.To]
		head = append(t.annotator(width)(slices.Clone(head[:t.Header.From]), header, out.names), head[t.Header.To:]...)
	}
	return out.writeLines(ctx, head, func(b *batch) editor {
		t := b.file.Details.(syntax)
		switch {
		case out.names != nil:
			return t.annotator(width)
		case out.only && t.Sole && !t.HasHeader:
			return t.soleCellQuoter()
		}
		return nil
	})
}

// annotator fills a row up to width, and adds the values. A malformed row stays
// as it is, since they would be inside its open quote.
func (t syntax) annotator(width int) editor {
	s := rowScanner{separator: t.Separator, tabs: t.Tabs}
	return func(dst, row []byte, values []string) []byte {
		s.data = row
		if end, err := s.scan(0); err != nil || end < len(row) {
			return append(dst, row...)
		}
		cells := len(s.cells)
		if t.Sole && s.used() > 1 {
			dst, cells = appendQuoted(dst, string(row)), 1
		} else {
			dst = append(dst, row...)
		}
		for ; cells < width; cells++ {
			dst = append(dst, t.Separator)
		}
		return appendCells(dst, t.Separator, values)
	}
}

// soleCellQuoter keeps a few rows of one column, with no header to show it, from
// being read back as several columns.
func (t syntax) soleCellQuoter() editor {
	s := rowScanner{separator: t.Separator, tabs: t.Tabs}
	return func(dst, row []byte, _ []string) []byte {
		s.data = row
		if _, err := s.scan(0); err != nil || s.used() == 1 && (s.cells[0].quoted || !bytes.ContainsAny(s.value(0), csvSeparators)) {
			return append(dst, row...)
		}
		return appendQuoted(dst, string(row))
	}
}
