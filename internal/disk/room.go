package disk

import (
	"context"
	"errors"
	"runtime"

	"github.com/neardup/neardup/engine"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/corpus"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
)

// LeastRoom is the live memory that every stage can do with, long texts and
// decisions aside.
const LeastRoom = 21 << 20

const (
	roomPerThread = 8 << 20
	// mostInPart keeps the numbers within a part to 32 bits, and its rerun short.
	mostInPart = 1 << 24
)

// Needs returns the room that a job takes, as far as its files show before they are read.
func (j *Job) Needs(decisions []engine.Decision) int64 {
	needs := max(LeastRoom, j.Inputs.Needs())
	if j.Pool != nil {
		needs = max(needs, j.Pool.Needs())
	}
	held, applied := decisionBytes(decisions)
	return needs + int64(held+applied)
}

// decisionBytes is the memory of the decisions, and of the records that they name.
func decisionBytes(decisions []engine.Decision) (held, applied int) {
	for _, d := range decisions {
		held, applied = held+len(d.A)+len(d.B)+180, applied+len(d.A)+len(d.B)+480
	}
	return held, applied
}

// partCost is the memory that a stage takes for a part, in bytes.
type partCost struct {
	record, textByte int
	content          bool // is loaded too, and counts as text
}

// recordsFitting returns about how many records of mean length fit in so many bytes.
func (t *task) recordsFitting(bytes int, cost partCost) int {
	return min(max(bytes/(cost.record+t.texts.meanLength(cost.content)*cost.textByte), 1), mostInPart)
}

// load returns a run on the records at ascending positions, the first so many of
// them as its pool. It fails with corpus.ErrTooLarge past so many bytes.
func (t *task) load(ctx context.Context, positions []int, pool, bytes int, cost partCost) (*pipeline.Run, error) {
	bytes -= len(positions) * cost.record
	if bytes < 0 || len(positions) > 4*mostInPart {
		return nil, corpus.ErrTooLarge
	}
	f, err := t.texts.fetch(ctx, t.Room.Threads, positions, bytes/cost.textByte, cost.content)
	if err != nil {
		return nil, err
	}
	source := t.reading.Of(f, pool, t.Room.Threads)
	source.Against = f.pool
	return pipeline.New(t.Plan, source), nil
}

// shortage is for work whose need shows only by trying.
func (t *task) shortage(what string) error {
	return &memory.ShortageError{What: what, Bytes: 2 * int64(t.whole), Guessed: true}
}

// takeNoMoreThan leaves memory to other uses where more would gain nothing, unless texts are long.
func (t *task) takeNoMoreThan(ample int) {
	const perTextByte = 256
	t.Room.Bytes = min(t.Room.Bytes, max(ample, perTextByte*t.texts.longest))
}

// freePart frees a part's memory before the next takes its own. In a tiny room, the
// collector's own timing is soon enough.
func (t *task) freePart() {
	if t.whole >= roomPerThread {
		runtime.GC()
	}
}

// partSizer finds out by trial how many things make a part that fits.
type partSizer struct {
	size   int
	streak int // parts in a row that have fitted
	task   *task
}

func (t *task) sizeParts(size int) *partSizer { return &partSizer{size: size, task: t} }

// each calls do on consecutive ranges of n things. Where that fails with
// corpus.ErrTooLarge, it tries again with fewer.
func (p *partSizer) each(n int, do func(from, to int) error) error {
	for from := 0; from < n; {
		to := min(from+p.size, n)
		err := do(from, to)
		p.task.freePart()
		switch {
		case err == nil && to-from == p.size:
			from, p.size = to, min(p.size+p.size>>max(5-p.streak, 0)+1, mostInPart)
			p.streak++
		case err == nil:
			from = to
		case !errors.Is(err, corpus.ErrTooLarge) && !errors.Is(err, record.ErrNoRoom):
			return err
		case p.size == 1:
			return p.task.shortage("one record with all that it matches")
		default:
			p.size, p.streak = max((to-from)/2, p.size/8, 1), 0
		}
	}
	return nil
}

// eachWindow calls do with the texts from one position up to another, as many at
// a time as fit in so many bytes.
func (t *task) eachWindow(ctx context.Context, from, to, bytes int, do func(first int, window *fetched) error) error {
	cost := partCost{record: 24, textByte: 1}
	if t.texts.order != nil {
		cost.record += 32
	}
	var positions []int
	return t.sizeParts(t.recordsFitting(windowFirstTry.Of(bytes), cost)).each(to-from, func(first, end int) error {
		positions = memory.Resize(positions, end-first)
		for k := range positions {
			positions[k] = from + first + k
		}
		window, err := t.texts.fetch(ctx, t.Room.Threads, positions,
			max(bytes-len(positions)*cost.record, t.texts.longest), false)
		if err != nil {
			return err
		}
		return do(from+first, window)
	})
}
