package corpus

import (
	"bytes"
	"context"
)

// This file holds what the formats share whose records end at a line break,
// which is LF, CRLF or CR.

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

// lineEnd returns the place of the first line break from at on, or len(data).
func lineEnd(data []byte, at int) int {
	const window = 512 // bounds the search for the kind of break that is absent
	for ; at < len(data); at += window {
		near := data[at:min(len(data), at+window)]
		lf := bytes.IndexByte(near, '\n')
		if lf >= 0 {
			near = near[:lf]
		}
		if cr := bytes.IndexByte(near, '\r'); cr >= 0 {
			return at + cr
		}
		if lf >= 0 {
			return at + lf
		}
	}
	return len(data)
}

// skipBreak steps over the line break at the given place, if there is one.
func skipBreak(data []byte, at int) int {
	if at < len(data) && data[at] == '\r' {
		at++
	}
	if at < len(data) && data[at] == '\n' {
		at++
	}
	return at
}

func countBreaks(data []byte) int {
	return bytes.Count(data, []byte("\n")) + bytes.Count(data, []byte("\r")) - bytes.Count(data, []byte("\r\n"))
}

func blank(text []byte) bool {
	// Most text starts with a byte that no space starts with.
	if len(text) > 0 && (text[0] > 0xe3 || ' ' < text[0] && text[0] < 0xc2) {
		return false
	}
	return len(bytes.TrimSpace(text)) == 0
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
	f.mapping.drop(f.data)
	return cuts, nil
}

// readLines makes a record of every line that is not blank.
func readLines(ctx context.Context, f *file, opts Options, newParser func() recordParser) error {
	f.idIsLine = true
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
