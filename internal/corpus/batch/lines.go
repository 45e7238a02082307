package batch

import (
	"bytes"
	"context"

	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/source"
)

// This file serves the formats whose records end at a line break.

// A finder returns the next place of one byte. It remembers its answer, so
// that asking about a byte that is rare or absent does not search again.
type finder struct {
	data []byte
	next int
	char byte
}

func newFinder(data []byte, char byte) finder { return finder{data, -1, char} }

// from returns len(data) if there is none. at must never decrease.
func (f *finder) from(at int) int {
	if f.next < at {
		f.search(at)
	}
	return f.next
}

func (f *finder) search(at int) {
	if i := bytes.IndexByte(f.data[at:], f.char); i >= 0 {
		f.next = at + i
	} else {
		f.next = len(f.data)
	}
}

// CutLines returns the bounds of the data from an offset on, in batches of whole lines.
func (f *File) CutLines(from int) ([]int, error) {
	cuts, trail := []int{from}, f.TrailFrom(from)
	for from < f.Length {
		end := trail.LineEnd(f.Data, from+TargetBytes)
		if end-from > f.LongestRecord() {
			if err := f.CheckRecord(from+bytes.LastIndexAny(f.Data[from:from+TargetBytes], "\r\n")+1, end); err != nil {
				return nil, err
			}
		}
		from = source.SkipBreak(f.Data, end)
		cuts = append(cuts, from)
	}
	f.Release(f.Data)
	return cuts, nil
}

// ReadLines makes a record of every line that is not blank.
func ReadLines(ctx context.Context, f *File, opts reading.Options, newParser func() Parser) error {
	f.IDIsLine = true
	cuts, err := f.CutLines(0)
	if err != nil {
		return err
	}
	return Read(ctx, f, opts, cuts, newParser, func(w *Worker) error {
		raw := w.Raw
		lf, cr := newFinder(raw, '\n'), newFinder(raw, '\r')
		for from := 0; from < len(raw); w.LineCount++ {
			to := min(lf.from(from), cr.from(from))
			if !source.Blank(raw[from:to]) {
				if err := w.Record(from, to); err != nil {
					return err
				}
			}
			from = source.SkipBreak(raw, to)
		}
		return nil
	})
}
