package csv

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/segmentio/asm/utf8"

	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/column"
	"github.com/neardup/neardup/internal/corpus/pick"
	"github.com/neardup/neardup/internal/corpus/source"
)

// A segment is the rows from one offset up to the first that starts at or after
// a cut.
type segment struct {
	from, to      int
	batch         *batch.Batch // nil if it has to be parsed again
	err           error
	tooLong       batch.Extent    // a row that there was no room for, which ends it early
	width         int             // of the widest row
	long, firstAt int             // rows that have more cells than they should
	seen          map[string]bool // see pick.Picker
}

// read parses segments side by side, each from a guess: that its first line
// starts a row. A guess inside a quoted field is found out when the segment
// before it ends elsewhere. Even a wrong start falls into step with the rows
// almost always, so a second round repairs nearly all, and a last one in order
// the rest.
func (t *table) read(ctx context.Context) error {
	f := t.file
	cuts, err := f.CutLines(f.Head)
	if err != nil {
		return err
	}
	threads, err := f.ThreadsFor(cuts, t.opts.Threads)
	if err != nil {
		return err
	}
	var (
		segments = make([]segment, len(cuts)-1)
		starts   = slices.Clone(cuts)
		builders = batch.NewBuilders(threads)
		pickers  = make([]*pick.Picker, threads)
		longest  = f.LongestRecord() / threads // a longer row waits for the last round
		guessing = true
		misses   atomic.Int64
	)
	parse := func(worker, k int) (err error) {
		s, b := &segments[k], builders[worker]
		if s.batch != nil && s.from == starts[k] {
			return ctx.Err()
		} else if s.batch != nil {
			f.Holder.Forget(s.batch)
		}
		if pickers[worker] == nil {
			pickers[worker] = pick.New(t.Choice)
		}
		pickers[worker].Seen = map[string]bool{} // what a wrong guess meets must not count
		*s = t.parse(b, pickers[worker], starts[k], cuts[k+1], longest)
		if s.to > cuts[k+1] {
			misses.Add(1)
		}
		// Where guesses often miss, storing them would fill the disk for nothing.
		if s.tooLong.To == 0 && (!guessing || f.Room == 0 || 4*misses.Load() <= int64(k)) {
			s.batch, err = b.Finish(s.to - s.from)
		} else {
			f.Release(f.Data[s.from:s.to])
		}
		return cmp.Or(err, ctx.Err())
	}
	for range 2 {
		if err := f.InParallel(ctx, threads, len(segments), parse); err != nil {
			return err
		}
		guessing = false
		for k, s := range segments {
			starts[k+1] = max(s.to, starts[k])
		}
	}

	builders, longest = builders[:1], f.LongestRecord()
	long, firstAt, seen := 0, 0, map[string]bool{}
	for k := range segments {
		if err := parse(0, k); err != nil {
			return err
		}
		s := segments[k]
		if s.err != nil {
			return s.err
		} else if s.batch == nil {
			return checkRow(f, s.tooLong.From, s.tooLong.To, t.Separator, t.Tabs)
		}
		if long == 0 {
			firstAt = s.firstAt
		}
		maps.Copy(seen, s.seen)
		starts[k+1], long = s.to, long+s.long
		f.Batches = append(f.Batches, s.batch)
		f.Width = max(f.Width, s.width)
	}
	column.NoteContent(f, t.Plans, seen, t.opts)
	if long > 0 && t.width != 1 {
		line, err := f.LineAt(firstAt)
		if err != nil {
			return err
		}
		f.AddNote("rows with more cells than columns may have an unquoted %q in their text, "+
			"so they are compared with that many more cells: %d, the first on line %d", t.Separator, long, line)
	}
	return nil
}

// parse leaves the segment's records in the builder.
func (t *table) parse(b *batch.Builder, p *pick.Picker, from, cut, longest int) segment {
	var (
		data  = t.file.Data
		s     = scanFrom(t.file, from, t.Separator, t.Tabs, longest)
		out   = segment{from: from, to: from, seen: p.Seen}
		valid = from >= cut || utf8.Valid(data[from:cut])
	)
	b.Start(t.file, &t.opts, data[from:], from)
	for out.to < cut {
		at := out.to
		end, cause := s.scan(at)
		out.to = source.SkipBreak(data, end)
		if s.tooLong(at, end) {
			out.tooLong = batch.Extent{From: at, To: end}
			break
		}
		used := s.used()
		if used == 0 && cause == nil {
			continue
		}
		if (!valid || end > cut) && !utf8.Valid(data[at:end]) {
			cause = source.ErrNotUTF8
		}
		long := t.pick(p, &s, used)
		if long {
			out.long++
			if out.long == 1 {
				out.firstAt = at
			}
		}
		if !t.Sole || used == 1 {
			out.width = max(out.width, len(s.cells))
		}
		found := p.Finish()
		// A wrong guess may meet faults that are none, and has to go on to
		// show where the next segment starts.
		err := b.AddExtent(at-from, end-from, &found, cause)
		if out.err == nil {
			out.err = err
		}
	}
	return out
}

// extraCells is the content of a row whose cells do not fit the columns.
const extraCells = "extra cells"

// pick gives a row to the picker, and reports whether its text took in further cells.
func (t *table) pick(p *pick.Picker, s *rowScanner, used int) (long bool) {
	p.Start()
	firstRead, hasContent := used, false
	for i, plan := range t.Plans {
		for _, u := range plan.Uses {
			// A value to keep by that may have been pushed along must fail to be a number.
			if u.IsText || u.IsNumber && i > t.Text[0] {
				value, extended := t.value(s, i, used)
				p.TakeTextFor(u, plan, value)
				long = long || extended && u.IsText
				firstRead = min(firstRead, i)
			} else {
				p.TakeTextFor(u, plan, s.value(i))
			}
		}
		if plan.Role != column.Bookkeeping {
			p.TakeContent(plan, s.value(i))
			firstRead, hasContent = min(firstRead, i), true
		}
	}
	if p.WholeRows {
		t.copyRow(p, s, used)
	}
	// An unquoted separator pushes cells into other columns, and so maybe into bookkeeping.
	if used > len(t.Plans) && (hasContent || !long) && firstRead < used && p.Wants(extraCells) {
		if !hasContent {
			firstRead = len(t.Plans)
		}
		p.AddContent(extraCells, s.data[s.cells[firstRead].from:s.cells[used-1].to])
	}
	return long
}

// copyRow keeps the cells past the last column too, each in a column of its own.
func (t *table) copyRow(p *pick.Picker, s *rowScanner, used int) {
	if t.Sole {
		value, _ := t.value(s, 0, used)
		p.Copy(t.Plans[0], value, false)
		return
	}
	for i, plan := range t.Plans {
		p.Copy(plan, s.value(i), false)
	}
	for i := len(t.Plans); i < used; i++ {
		p.CopyCell(batch.Cell{Name: column.NameAt(i), Value: s.value(i)})
	}
}

// value returns cell i with those after it that an unquoted separator may have
// cut off. Reading only up to there would make different questions equal.
func (t *table) value(s *rowScanner, i, used int) (value []byte, extended bool) {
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
	case isProse(i+1) || t.Sole || t.endsBlank && !own.quoted: // blank last cells may be columns, not padding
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
