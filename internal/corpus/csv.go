package corpus

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/asm/utf8"

	"github.com/neardup/neardup/internal/parallel"
)

func readCSV(ctx context.Context, f *file, opts Options) error {
	return readTable(ctx, f, opts, ",\t;|")
}

func readTSV(ctx context.Context, f *file, opts Options) error {
	return readTable(ctx, f, opts, "\t,;|")
}

// A dialect is a reading of the top of a file with one separator.
type dialect struct {
	separator byte
	sample    sample
	ends      []int  // of the sample's rows, with their line breaks
	fault     *fault // the first malformed row

	header       int // the row with a known name, or -1
	width, agree int // the commonest number of cells above one, and how many rows have it
}

func (f *file) tryDialect(separator byte, from int, opts Options) dialect {
	d := dialect{separator: separator}
	s := rowScanner{data: f.data, separator: separator}
	for faults := 0; from < len(f.data) && len(d.sample)+faults < sampleRows; {
		end, cause := s.scan(from)
		if end-from > maxRecordBytes {
			d.fault = &fault{f, from, errLongRecord}
			break
		}
		if !utf8.Valid(f.data[from:end]) {
			cause = errNotUTF8
		}
		next := skipBreak(f.data, end)
		if cause != nil {
			if faults++; d.fault == nil {
				d.fault = &fault{f, from, cause}
			}
		} else if s.used() > 0 {
			row := make([]string, len(s.cells))
			for i := range row {
				row[i] = excerpt(s.value(i))
			}
			d.sample, d.ends = append(d.sample, row), append(d.ends, next)
		}
		from = next
	}
	d.header = d.sample.namedHeader(opts)
	d.width, d.agree = d.sample.commonest(func(row []string) int { return len(row) }, 2)
	return d
}

// rank orders dialects: a header of several names is the best sign, and then
// rows of equal width.
func (d dialect) rank() int {
	switch {
	case d.header < 0:
		return d.agree
	case len(d.sample[d.header]) == 1:
		return sampleRows + 1
	}
	return sampleRows + 2 + d.agree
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

// findDialect picks among the separators, of which the first is the format's own.
func (f *file) findDialect(separators string, opts Options) (dialect, error) {
	// Excel's way to name the separator.
	if line := f.data[:lineEnd(f.data, 0)]; len(line) == len("sep=;") && bytes.HasPrefix(line, []byte("sep=")) && line[4] != '"' {
		f.head = f.data[:skipBreak(f.data, len(line))]
		return f.tryDialect(line[4], len(f.head), opts), nil
	}
	best := f.tryDialect(separators[0], 0, opts)
	var rival byte
	for _, separator := range []byte(separators[1:]) {
		d := f.tryDialect(separator, 0, opts)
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
		return best, fmt.Errorf("%s: the separator could be %q or %q; say which in a first line such as sep=%c, or add a header",
			f.name(), best.separator, rival, best.separator)
	}
	return best, nil
}

func readTable(ctx context.Context, f *file, opts Options, separators string) error {
	d, err := f.findDialect(separators, opts)
	if err != nil {
		return err
	}
	t := table{file: f, opts: opts, separator: d.separator, layout: layout{choice: choice{id: -1}}}
	if len(d.sample) > 0 {
		t.layout, err = f.layOut(d.sample, d.sole(), opts)
	}
	if t.skip > 0 {
		f.head = f.data[:d.ends[t.skip-1]]
	}
	// A row that could not be read may be the header, or the cause of the error.
	if d.fault != nil && (err != nil || len(d.sample) == 0 || d.fault.at < len(f.head)) {
		return d.fault
	}
	if err != nil {
		return err
	}

	switch {
	case t.skip > 0:
		header := d.sample[t.skip-1]
		t.width = len(header)
		f.shape = string(d.separator) + strings.TrimRight(strings.Join(header, "\n"), "\n")
	case len(d.sample) == 0:
	case d.sole():
		t.width, f.shape = 1, string(d.separator)
	default:
		if f.shape = string(d.separator); d.agree*4 >= len(d.sample)*3 {
			t.width = d.width
		}
	}
	return t.read(ctx)
}

// A table is a CSV or TSV file whose layout is known.
type table struct {
	layout
	file      *file
	opts      Options
	separator byte
	width     int // the cells that a row should have; 0 if that is not known
}

// A stretch is the rows from one offset up to the first that starts at or after
// a cut.
type stretch struct {
	from, to      int
	batch         *batch
	err           error
	long, firstAt int // rows that have more cells than they should
}

// read parses stretches side by side, each from a guess: that its first line
// starts a row. A guess inside a quoted field is found out when the stretch
// before it ends elsewhere. Even a wrong start falls into step with the rows
// almost always, so a second round repairs nearly all, and a last one in order
// the rest.
func (t *table) read(ctx context.Context) error {
	cuts := cutLines(t.file.data, len(t.file.head))
	stretches := make([]stretch, len(cuts)-1)
	starts := slices.Clone(cuts)
	builders := newBuilders(t.opts.Threads)
	parse := func(worker, k int) error {
		if stretches[k].from != starts[k] || stretches[k].batch == nil {
			stretches[k] = t.parse(builders[worker], starts[k], cuts[k+1])
		}
		return ctx.Err()
	}
	for range 2 {
		if err := parallel.Each(ctx, t.opts.Threads, len(stretches), parse); err != nil {
			return err
		}
		for k, s := range stretches {
			starts[k+1] = max(s.to, starts[k])
		}
	}

	long, firstAt := 0, 0
	for k := range stretches {
		if err := parse(0, k); err != nil {
			return err
		}
		s := stretches[k]
		if s.err != nil {
			return s.err
		}
		if long == 0 {
			firstAt = s.firstAt
		}
		starts[k+1], long = s.to, long+s.long
		t.file.batches = append(t.file.batches, s.batch)
	}
	if long > 0 && t.width > 1 {
		t.file.notes = append(t.file.notes, fmt.Sprintf(
			"rows with more cells than columns may have an unquoted %q in their text, so they are compared with that many more cells: %d, the first on line %d",
			t.separator, long, countBreaks(t.file.data[:firstAt])+1))
	}
	return nil
}

func (t *table) parse(b *builder, from, cut int) stretch {
	var (
		data  = t.file.data
		s     = rowScanner{data: data, separator: t.separator}
		out   = stretch{from: from, to: from}
		valid = from >= cut || utf8.Valid(data[from:cut])
		cells tuple
	)
	b.start(t.file, &t.opts, data[from:], from)
	for out.to < cut {
		at := out.to
		end, cause := s.scan(at)
		out.to = skipBreak(data, end)
		used := s.used()
		if used == 0 && cause == nil {
			continue
		}
		if (!valid || end > cut) && !utf8.Valid(data[at:end]) {
			cause = errNotUTF8
		}
		long := false
		for _, i := range t.text {
			value := s.value(i)
			// Reading only up to an unquoted separator would make different
			// questions equal, so the text takes in the surplus.
			if surplus := used - t.width; surplus > 0 && i < t.width && !s.cells[i].quoted {
				value, long = data[s.cells[i].from:s.cells[i+surplus].to], true
			}
			cells.add(value)
		}
		if long {
			if out.long++; out.long == 1 {
				out.firstAt = at
			}
		}
		// A wrong guess may meet faults that are none, and has to go on to
		// show where the next stretch starts.
		if err := b.addExtent(at-from, end-from, cells.text(), s.value(t.id), cause); out.err == nil {
			out.err = err
		}
	}
	out.batch = b.finish(out.to - from)
	return out
}
