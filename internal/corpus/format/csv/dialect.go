package csv

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/segmentio/asm/utf8"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/reading"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A dialect is a reading of the top of a file with one separator.
type dialect struct {
	separator byte
	sample    column.Sample
	extents   []batch.Extent // of the sample's rows
	tabs      int            // see rowScanner
	fault     *batch.Fault   // the first malformed row
	shortage  error          // a row that there is no room for

	header       int // the row with a known name, or -1
	width, agree int // the commonest number of cells above one, and how many rows have it
}

// findDialect picks among the separators, of which the first is the format's own.
func findDialect(f *batch.File, separators string, opts reading.Options) (dialect, error) {
	// Excel's way to name the separator.
	line := f.Data[:source.LineEnd(f.Data[:min(f.Length, show.ExcerptBytes)], 0)]
	if len(line) == len("sep=;") && bytes.HasPrefix(line, []byte("sep=")) && line[4] != '"' {
		f.Head = source.SkipBreak(f.Data, len(line))
		d := tryDialect(f, line[4], f.Head, opts)
		return d, d.shortage
	}
	best := tryDialect(f, separators[0], 0, opts)
	var rival byte
	for _, separator := range []byte(separators[1:]) {
		d := tryDialect(f, separator, 0, opts)
		if err := cmp.Or(best.shortage, d.shortage); err != nil {
			return best, err
		}
		// Without a header to show it, commas and the like may be part of the text.
		if d.header < 0 && (d.sole() || separators[0] == '\t') {
			continue
		}
		switch {
		case d.rank() > best.rank() || d.rank() == best.rank() && d.header < 0 && d.agree > 0 && separator == '\t':
			best, rival = d, 0
		case d.rank() == best.rank() && d.header < 0 && d.agree > 0 && best.separator != '\t':
			rival = separator
		}
	}
	if rival != 0 {
		return best, fmt.Errorf("%s: the separator could be %q or %q; "+
			"say which in a first line such as sep=%c, or add a header",
			f.Name(), best.separator, rival, best.separator)
	}
	return best, nil
}

func tryDialect(f *batch.File, separator byte, from int, opts reading.Options) dialect {
	d := dialect{separator: separator}
	if at := bytes.IndexByte(f.Data[:min(len(f.Data), batch.TargetBytes)], '\t'); at >= 0 {
		near := f.Data[at:][:min(f.Length-at, f.LongestRecord())]
		d.tabs = bytes.Count(near[:source.LineEnd(near, 0)], []byte{'\t'})
	}
	s := scanFrom(f, from, separator, d.tabs, f.LongestRecord())
	defer f.Release(f.Data)
	for faults := 0; from < len(f.Data) && len(d.sample)+faults < column.SampleRows; {
		end, cause := s.scan(from)
		if end-from > source.MaxRecordBytes {
			d.fault = f.FaultAt(from, source.ErrLongRecord)
			break
		}
		d.shortage = checkRow(f, from, end, separator, d.tabs)
		if d.shortage != nil {
			break
		}
		if !utf8.Valid(f.Data[from:end]) {
			cause = source.ErrNotUTF8
		}
		if cause != nil {
			faults++
			if d.fault == nil {
				d.fault = f.FaultAt(from, cause)
			}
		} else if s.used() > 0 {
			row := make([]string, len(s.cells))
			for i := range row {
				row[i] = show.Excerpt(s.value(i))
			}
			d.sample = append(d.sample, row)
			d.extents = append(d.extents, batch.Extent{From: from, To: end})
		}
		from = source.SkipBreak(f.Data, end)
	}
	d.header = d.sample.NamedHeader(opts)
	d.width, d.agree = d.sample.Commonest(func(row []string) int { return len(row) }, 2)
	return d
}

// rank orders dialects: a header of several names is the best sign, and then
// rows of equal width.
func (d dialect) rank() int {
	switch {
	case d.header < 0:
		return d.agree
	case len(d.sample[d.header]) == 1:
		return column.SampleRows + 1
	}
	return column.SampleRows + 2 + d.agree
}

// sole reports whether most rows have no separator.
func (d dialect) sole() bool {
	single := 0
	for _, row := range d.sample {
		if len(row) == 1 {
			single++
		}
	}
	return single > d.agree
}
