package corpus

import (
	"bytes"
	"context"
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

// cutLines returns the bounds of the data from an offset on, in batches of whole lines.
func (f *file) cutLines(from int) ([]int, error) {
	cuts, trail := []int{from}, f.trailFrom(from)
	for from < f.length {
		end := trail.lineEnd(f.data, from+batchBytes)
		if end-from > f.longestRecord() {
			if err := f.checkRecord(from+bytes.LastIndexAny(f.data[from:from+batchBytes], "\r\n")+1, end); err != nil {
				return nil, err
			}
		}
		from = skipBreak(f.data, end)
		cuts = append(cuts, from)
	}
	f.release(f.data)
	return cuts, nil
}

// readLines makes a record of every line that is not blank.
func readLines(ctx context.Context, f *file, opts Options, newParser func() recordParser) error {
	f.IDIsLine = true
	cuts, err := f.cutLines(0)
	if err != nil {
		return err
	}
	return readBatches(ctx, f, opts, cuts, newParser, func(w *recordWorker) error {
		raw := w.raw
		lf, cr := newFinder(raw, '\n'), newFinder(raw, '\r')
		for from := 0; from < len(raw); w.lineCount++ {
			to := min(lf.from(from), cr.from(from))
			if !blank(raw[from:to]) {
				if err := w.record(from, to); err != nil {
					return err
				}
			}
			from = skipBreak(raw, to)
		}
		return nil
	})
}
