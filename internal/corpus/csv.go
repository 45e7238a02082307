package corpus

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/segmentio/asm/utf8"
)

const csvSeparators = ",\t;|"

func readCSV(ctx context.Context, f *file, opts Options) error {
	return readTable(ctx, f, opts, csvSeparators)
}

func readTSV(ctx context.Context, f *file, opts Options) error {
	return readTable(ctx, f, opts, "\t,;|")
}

// An extent is where a row stands in a file's data, without its line break.
type extent struct{ from, to int }

func readTable(ctx context.Context, f *file, opts Options, separators string) error {
	d, err := f.findDialect(separators, opts)
	if err != nil {
		return err
	}
	t := &table{file: f, opts: opts, separator: d.separator, tabs: d.tabs, layout: layout{choice: choice{id: -1, rank: -1}}}
	if len(d.sample) > 0 {
		t.layout, err = f.layOut(d.sample, d.sole(), opts)
	}
	if t.skip > 0 {
		t.header = d.extents[t.skip-1]
		f.head = skipBreak(f.data, t.header.to)
	}
	// A row that could not be read may be the header, or the cause of the error.
	if d.fault != nil && (err != nil || len(d.sample) == 0 || d.fault.at < f.head) {
		return d.fault
	}
	if err != nil {
		return err
	}

	switch {
	case t.skip > 0:
		header := d.sample[t.skip-1]
		t.width, t.spaced = len(header), len(header) > 1 && strings.HasPrefix(header[1], " ")
		f.shape = string(d.separator) + strings.TrimRight(strings.Join(header, "\n"), "\n")
	case len(d.sample) == 0:
	case d.sole():
		t.width, f.shape = 1, string(d.separator)
	default:
		if f.shape = string(d.separator); d.agree*4 >= len(d.sample)*3 {
			t.width = d.width
		}
	}
	t.sole = t.width == 1 && slices.Max(t.all()) == 0
	t.endsBlank = t.width == d.width && slices.ContainsFunc(d.sample[t.skip:], func(row []string) bool {
		return len(row) == t.width && filled(row[len(row)-1:]) == 0
	})
	if t.width > 0 { // cells past the last column are those of a broken row
		t.plans = t.plans[:min(t.width, len(t.plans))]
	}
	f.table, f.width = t, t.width
	return t.read(ctx)
}

// A table is a CSV or TSV file whose layout is known.
type table struct {
	layout
	file      *file
	opts      Options
	separator byte
	tabs      int // see rowScanner
	header    extent
	width     int  // the cells that a row should have; 0 if that is not known
	sole      bool // a row is one value, whatever separators it has
	spaced    bool // a space follows each separator
	endsBlank bool // the last column is blank at times
}

// A stretch is the rows from one offset up to the first that starts at or after
// a cut.
type stretch struct {
	from, to      int
	batch         *batch // nil if it has to be parsed again
	err           error
	unfit         extent          // a row that there was no room for, which ends it early
	width         int             // of the widest row
	long, firstAt int             // rows that have more cells than they should
	met           map[string]bool // see picker
}

// read parses stretches side by side, each from a guess: that its first line
// starts a row. A guess inside a quoted field is found out when the stretch
// before it ends elsewhere. Even a wrong start falls into step with the rows
// almost always, so a second round repairs nearly all, and a last one in order
// the rest.
func (t *table) read(ctx context.Context) error {
	f := t.file
	cuts, err := f.cutLines(f.head)
	if err != nil {
		return err
	}
	threads, err := f.threadsFor(cuts, t.opts.Threads)
	if err != nil {
		return err
	}
	var (
		stretches = make([]stretch, len(cuts)-1)
		starts    = slices.Clone(cuts)
		builders  = newBuilders(threads)
		pickers   = make([]*picker, threads)
		longest   = f.longestRecord() / threads // a longer row waits for the last round
		guessing  = true
		misses    atomic.Int64
	)
	parse := func(worker, k int) (err error) {
		s, b := &stretches[k], builders[worker]
		if s.batch != nil && s.from == starts[k] {
			return ctx.Err()
		} else if s.batch != nil {
			f.keeper.forget(s.batch)
		}
		if pickers[worker] == nil {
			pickers[worker] = newPicker(t.choice)
		}
		pickers[worker].met = map[string]bool{} // what a wrong guess meets must not count
		if *s = t.parse(b, pickers[worker], starts[k], cuts[k+1], longest); s.to > cuts[k+1] {
			misses.Add(1)
		}
		// Where guesses often miss, storing them would fill the disk for nothing.
		if s.unfit.to == 0 && (!guessing || f.room == 0 || 4*misses.Load() <= int64(k)) {
			s.batch, err = b.finish(s.to - s.from)
		} else {
			f.mapping.drop(f.data[s.from:s.to])
		}
		return cmp.Or(err, ctx.Err())
	}
	for range 2 {
		if err := f.each(ctx, threads, len(stretches), parse); err != nil {
			return err
		}
		guessing = false
		for k, s := range stretches {
			starts[k+1] = max(s.to, starts[k])
		}
	}

	builders, longest = builders[:1], f.longestRecord()
	long, firstAt, met := 0, 0, map[string]bool{}
	for k := range stretches {
		if err := parse(0, k); err != nil {
			return err
		}
		s := stretches[k]
		if s.err != nil {
			return s.err
		} else if s.batch == nil {
			return f.checkRow(s.unfit.from, s.unfit.to, t.separator, t.tabs)
		}
		if long == 0 {
			firstAt = s.firstAt
		}
		maps.Copy(met, s.met)
		starts[k+1], long = s.to, long+s.long
		f.batches, f.width = append(f.batches, s.batch), max(f.width, s.width)
	}
	f.noteContent(t.plans, met, t.opts)
	if long > 0 && t.width != 1 {
		line, err := f.lineAt(firstAt)
		if err != nil {
			return err
		}
		f.notes = append(f.notes, fmt.Sprintf(
			"rows with more cells than columns may have an unquoted %q in their text, so they are compared with that many more cells: %d, the first on line %d",
			t.separator, long, line))
	}
	return nil
}

// parse leaves the stretch's records in the builder.
func (t *table) parse(b *builder, p *picker, from, cut, longest int) stretch {
	var (
		data  = t.file.data
		s     = rowScanner{data: data, separator: t.separator, tabs: t.tabs, trail: t.file.trailFrom(from), longest: longest}
		out   = stretch{from: from, to: from, met: p.met}
		valid = from >= cut || utf8.Valid(data[from:cut])
	)
	b.start(t.file, &t.opts, data[from:], from)
	for out.to < cut {
		at := out.to
		end, cause := s.scan(at)
		out.to = skipBreak(data, end)
		if s.tooLong(at, end) {
			out.unfit = extent{at, end}
			break
		}
		used := s.used()
		if used == 0 && cause == nil {
			continue
		}
		if (!valid || end > cut) && !utf8.Valid(data[at:end]) {
			cause = errNotUTF8
		}
		long := t.pick(p, &s, used)
		if long {
			if out.long++; out.long == 1 {
				out.firstAt = at
			}
		}
		if !t.sole || used == 1 {
			out.width = max(out.width, len(s.cells))
		}
		found := p.finish()
		// A wrong guess may meet faults that are none, and has to go on to
		// show where the next stretch starts.
		if err := b.addExtent(at-from, end-from, &found, cause); out.err == nil {
			out.err = err
		}
	}
	return out
}

// extraCells is the content of a row whose cells do not fit the columns.
const extraCells = "extra cells"

// pick gives a row to the picker, and reports whether its text took in further cells.
func (t *table) pick(p *picker, s *rowScanner, used int) (long bool) {
	p.start()
	firstRead, hasContent := used, false
	for i, plan := range t.plans {
		for _, u := range plan.uses {
			isText := u.slot < len(t.text)
			// A value to keep by that may have been pushed along must fail to be a number.
			if isText || i == t.rank && u.slot == len(p.slots)-1 && i > t.text[0] {
				value, stretched := t.value(s, i, used)
				p.takeTextFor(u, plan, value)
				long = long || stretched && isText
				firstRead = min(firstRead, i)
			} else {
				p.takeTextFor(u, plan, s.value(i))
			}
		}
		if plan.role != bookkeeping {
			p.takeContent(plan, s.value(i))
			firstRead, hasContent = min(firstRead, i), true
		}
	}
	// An unquoted separator pushes cells into other columns, and so maybe into bookkeeping.
	if used > len(t.plans) && (hasContent || !long) && firstRead < used && p.counts(extraCells) {
		if !hasContent {
			firstRead = len(t.plans)
		}
		p.gather(extraCells, s.data[s.cells[firstRead].from:s.cells[used-1].to])
	}
	return long
}

// value returns cell i with those after it that an unquoted separator may have
// cut off. Reading only up to there would make different questions equal.
func (t *table) value(s *rowScanner, i, used int) (value []byte, stretched bool) {
	if len(s.cells) <= t.width || i+1 >= used || t.width > 0 && i >= t.width {
		return s.value(i), false
	}
	// Prose has a space after its commas.
	isProse := func(k int) bool { return k < used && !t.spaced && !s.cells[k].quoted && s.data[s.cells[k].from] == ' ' }
	own, last := s.cells[i], i
	switch {
	case t.width == 0:
		for isProse(last + 1) {
			last++
		}
	case isProse(i+1) || t.sole || t.endsBlank && !own.quoted: // blank last cells may be columns, not padding
		last = min(i+len(s.cells)-t.width, used-1)
	case !own.quoted:
		last += max(0, used-t.width)
	}
	if last == i {
		return s.value(i), false
	}
	if own.quoted {
		own.from--
	}
	return s.data[own.from:s.cells[last].to], true
}
