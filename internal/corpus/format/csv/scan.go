package csv

import (
	"bytes"
	"errors"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/source"
)

// encoding/csv cannot serve here: it does not say where a row's bytes are, and
// on a stray quote it either fails or silently swallows the rows that follow.

var errUnclosedQuote = errors.New(`a quoted field is not closed, or text follows its closing quote; ` +
	`write a quote inside one as ""`)

// A cell is a field's place in the data, without any quotes around it.
type cell struct {
	from, to int
	quoted   bool
}

// A rowScanner splits the rows of a CSV or TSV file into cells.
type rowScanner struct {
	data      []byte
	separator byte
	tabs      int // in the file's first line that has any
	cells     []cell
	unquoted  []byte

	trail   *source.Trail
	longest int // a longer row is not split, and may end later than scan says; 0 for no limit
}

// scanFrom returns a scanner for the rows of a file from an offset on.
func scanFrom(f *batch.File, from int, separator byte, tabs, longest int) rowScanner {
	return rowScanner{data: f.Data, separator: separator, tabs: tabs, trail: f.TrailFrom(from), longest: longest}
}

func (s *rowScanner) tooLong(from, end int) bool { return s.longest > 0 && end-from > s.longest }

// scan reads the row that starts at from, and returns where its line break is.
// A malformed row is taken to end with the line that has the fault.
func (s *rowScanner) scan(from int) (end int, err error) {
	s.cells, s.unquoted = s.cells[:0], s.unquoted[:0]
	end = s.lineEnd(from)
	for at := from; at <= end && !s.tooLong(from, end); {
		stop := -1
		if open := skipSpaces(s.data, at); open < end && s.data[open] == '"' {
			stop, err = s.scanQuoted(from, open, end)
			if err != nil {
				return end, err
			}
			if stop > end {
				end = s.lineEnd(stop)
			}
		}
		if stop < 0 {
			stop = end
			if i := bytes.IndexByte(s.data[at:end], s.separator); i >= 0 {
				stop = at + i
			}
			s.add(cell{at, stop, false})
		}
		at = stop + 1
	}
	return end, nil
}

func (s *rowScanner) lineEnd(at int) int {
	if s.trail != nil {
		return s.trail.LineEnd(s.data, at)
	}
	return source.LineEnd(s.data, at)
}

// add makes one cell of all that are past the last column anyone can name, so
// that a row of nothing but separators takes little memory.
func (s *rowScanner) add(c cell) {
	if len(s.cells) <= source.MaxColumns {
		s.cells = append(s.cells, c)
	} else {
		s.cells[source.MaxColumns].to, s.cells[source.MaxColumns].quoted = c.to, false
	}
}

// scanQuoted adds the field whose quote is at open and returns its end, or
// returns -1 if the quote is only the first character of an unquoted field.
func (s *rowScanner) scanQuoted(row, open, lineStop int) (stop int, err error) {
	shut := s.closingQuote(open + 1)
	if shut < len(s.data) {
		stop = skipSpaces(s.data, shut+1)
		ends := stop == len(s.data) || s.data[stop] == s.separator || s.data[stop] == '\n' || s.data[stop] == '\r'
		if ends && (shut < lineStop || !s.wholeTSVRows(row, shut)) {
			s.add(cell{open + 1, shut, true})
			return stop, nil
		}
	}
	// TSV is mostly written without quoting. In CSV, a field such as
	// `"Hi" he said` is as clear, if its quotes hold no separator.
	if s.separator == '\t' || shut < lineStop && bytes.IndexByte(s.data[open:shut], s.separator) < 0 {
		return -1, nil
	}
	return 0, errUnclosedQuote
}

// wholeTSVRows reports whether the lines from row to the one around last all
// have the same number of tabs, and enough for the table. Then they are rows of
// their own, and the quotes that seem to join them are text.
func (s *rowScanner) wholeTSVRows(row, last int) bool {
	if s.separator != '\t' {
		return false
	}
	for at, want := row, 0; at <= last; {
		end := s.lineEnd(at)
		if s.tooLong(at, end) {
			return false
		}
		tabs := bytes.Count(s.data[at:end], []byte{'\t'})
		if at == row {
			want = tabs
		}
		if end > at && (tabs < max(1, s.tabs) || tabs != want) {
			return false
		}
		at = source.SkipBreak(s.data, end)
	}
	return true
}

// closingQuote returns the first quote that is not doubled, or len(data).
func (s *rowScanner) closingQuote(at int) int {
	for data := s.data; ; {
		if s.trail != nil {
			at = s.trail.Seek(at, '"')
		}
		i := bytes.IndexByte(data[at:], '"')
		if i < 0 {
			return len(data)
		}
		at += i + 1
		if at == len(data) || data[at] != '"' {
			return at - 1
		}
		at++
	}
}

func skipSpaces(data []byte, at int) int {
	for at < len(data) && data[at] == ' ' {
		at++
	}
	return at
}

// value returns cell i, which is empty in a short row. It is valid until the
// next scan.
func (s *rowScanner) value(i int) []byte {
	if i < 0 || i >= len(s.cells) {
		return nil
	}
	c := s.cells[i]
	value := s.data[c.from:c.to]
	if !c.quoted || bytes.IndexByte(value, '"') < 0 {
		return value
	}
	start := len(s.unquoted)
	for {
		at := bytes.IndexByte(value, '"')
		if at < 0 {
			s.unquoted = append(s.unquoted, value...)
			return s.unquoted[start:]
		}
		s.unquoted = append(s.unquoted, value[:at+1]...)
		value = value[at+2:]
	}
}

// used returns the number of cells up to the last that is not blank. A "" that
// only bare separators follow counts, since that is how a table spells a record of empty values.
func (s *rowScanner) used() int {
	n := len(s.cells)
	for n > 0 && source.Blank(s.data[s.cells[n-1].from:s.cells[n-1].to]) {
		n--
	}
	if n > 0 || len(s.cells) == 0 || !s.cells[0].quoted {
		return n
	}
	for _, c := range s.cells[1:] {
		if c.quoted {
			return 0
		}
	}
	return 1
}

// checkRow is checkRecord for a row of a table, which may span lines.
func checkRow(f *batch.File, from, to int, separator byte, tabs int) error {
	if to-from <= f.LongestRecord() {
		return nil
	}
	s := scanFrom(f, from, separator, tabs, source.MaxRecordBytes)
	rowEnd := func(at int) int {
		end, _ := s.scan(at) // a malformed row needs its room too
		return end
	}
	// The first scan gave up once the row was too long, so it may end later.
	return f.TooLongError(f.LongestFrom(batch.Extent{From: from, To: rowEnd(from)}, rowEnd))
}
