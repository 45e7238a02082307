package csv

import (
	"bytes"
	"context"
	"slices"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/format"
)

func write(ctx context.Context, out format.Output) error {
	// Added columns stand to the right of the widest row, so that no cell of a
	// ragged one is taken for theirs.
	width := out.Model.Width
	for _, f := range out.Files {
		if f.Records > 0 {
			width = max(width, f.Width)
		}
	}
	head := out.Head
	if t := out.Model.Details.(syntax); out.Names != nil && t.HasHeader {
		header := head[t.Header.From:t.Header.To]
		head = append(t.annotator(width)(slices.Clone(head[:t.Header.From]), header, out.Names), head[t.Header.To:]...)
	}
	return out.WriteLines(ctx, head, func(b *batch.Batch) format.Editor {
		t := b.File.Details.(syntax)
		switch {
		case out.Names != nil:
			return t.annotator(width)
		case out.Only && t.Sole && !t.HasHeader:
			return t.soleCellQuoter()
		}
		return nil
	})
}

// annotator fills a row up to width, and adds the values. A malformed row stays
// as it is, since they would be inside its open quote.
func (t syntax) annotator(width int) format.Editor {
	s := rowScanner{separator: t.Separator, tabs: t.Tabs}
	return func(dst, row []byte, values []string) []byte {
		s.data = row
		if end, err := s.scan(0); err != nil || end < len(row) {
			return append(dst, row...)
		}
		cells := len(s.cells)
		if t.Sole && s.used() > 1 {
			dst, cells = format.AppendQuoted(dst, string(row)), 1
		} else {
			dst = append(dst, row...)
		}
		for ; cells < width; cells++ {
			dst = append(dst, t.Separator)
		}
		return format.AppendCells(dst, t.Separator, values)
	}
}

// soleCellQuoter keeps a few rows of one column, with no header to show it, from
// being read back as several columns.
func (t syntax) soleCellQuoter() format.Editor {
	s := rowScanner{separator: t.Separator, tabs: t.Tabs}
	return func(dst, row []byte, _ []string) []byte {
		s.data = row
		_, err := s.scan(0)
		if err != nil || s.used() == 1 && (s.cells[0].quoted || !bytes.ContainsAny(s.value(0), csvSeparators)) {
			return append(dst, row...)
		}
		return format.AppendQuoted(dst, string(row))
	}
}
