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

// CutLines returns the bounds of the data from an offset on, in batches of whole lines. Each ends with the
// line at a multiple of TargetBytes, so a task that takes one portion cuts it as it lies in the whole file.
func (f *File) CutLines(first int) ([]int, error) {
	from, end := f.Portion.of((f.Length - first + TargetBytes - 1) / TargetBytes)
	multiple := func(k int) int { return min(first+k*TargetBytes, f.Length) }
	at, trail := first, f.TrailFrom(multiple(from))
	if from > 0 {
		at = source.SkipBreak(f.Data, trail.LineEnd(f.Data, multiple(from)))
	}
	cuts := []int{at}
	for k := from + 1; k <= end && at < f.Length; k++ {
		if multiple(k) < at { // within a long line
			continue
		}
		lineEnd := trail.LineEnd(f.Data, multiple(k))
		if lineEnd-at > f.LongestRecord() {
			lineStart := at + bytes.LastIndexAny(f.Data[at:multiple(k)], "\r\n") + 1
			if err := f.CheckRecord(lineStart, lineEnd); err != nil {
				return nil, err
			}
		}
		at = source.SkipBreak(f.Data, lineEnd)
		cuts = append(cuts, at)
	}
	f.Release(f.Data)
	return cuts, nil
}

// ReadLines makes a record of every line that is not blank.
func ReadLines(ctx context.Context, f *File, opts reading.Options, newParser func() Parser) error {
	f.IDIsLine, f.ByLines = true, true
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
