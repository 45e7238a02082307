package disk

import (
	"context"
	"math"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
)

// none is the value of the entries that are only a key and a sub-key.
type none = struct{}

const noEnd = math.MaxUint64

// stream is a run from each piece of a stage, or of several.
type stream[V any] []spill.Run[V]

// streamOf opens the runs that pick finds in the stages' pieceIndexes, as far as their
// keys are at least from and below to.
func streamOf[V any](
	w Worker, pick func(*pieceIndex) spill.Extent, from, to uint64, stages ...string,
) (s stream[V], err error) {
	for _, stage := range stages {
		err := w.eachPiece(stage, func(piece *work.Piece, r *pieceIndex) error {
			run, err := spill.Run[V]{File: piece, Extent: pick(r)}.Between(from, to)
			s = append(s, run)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// These pick a run from a piece, for streamOf.
func hashesIn(r *pieceIndex) spill.Extent   { return r.Hashes }
func copiesIn(r *pieceIndex) spill.Extent   { return r.Copies }
func rewordedIn(r *pieceIndex) spill.Extent { return r.Reworded }
func variantsIn(r *pieceIndex) spill.Extent { return r.Variants }
func namedIn(r *pieceIndex) spill.Extent    { return r.Named }
func crowdIn(r *pieceIndex) spill.Extent    { return r.Crowd }
func tokensIn(r *pieceIndex) spill.Extent   { return r.Tokens }
func classesIn(r *pieceIndex) spill.Extent  { return r.Classes }
func siftedIn(r *pieceIndex) spill.Extent   { return r.Sifted }
func pairsIn(r *pieceIndex) spill.Extent    { return r.Pairs }
func partnersIn(r *pieceIndex) spill.Extent { return r.Partners }

// count is at least the number of entries.
func (s stream[V]) count() (n int) {
	for _, run := range s {
		n += run.Count
	}
	return n
}

// cursor reads the stream from its start.
func (s stream[V]) cursor(room spill.Room) *spill.Cursor[V] {
	return spill.Merge(cursorBuffers.Of(room.Bytes), s)
}

// each calls do with the entries in order.
func (s stream[V]) each(ctx context.Context, room spill.Room, do func(spill.Entry[V])) error {
	c := s.cursor(room)
	for n := 0; c.More(); n++ {
		do(c.Next())
		if n%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return c.Err()
}

// batches calls do with the entries in order, at most size at a time.
func (s stream[V]) batches(room spill.Room, size int, do func([]spill.Entry[V]) error) error {
	c, batch := s.cursor(room), make([]spill.Entry[V], max(min(size, s.count()), 1))
	for c.More() {
		batch = c.Take(batch)
		if c.Err() == nil {
			if err := do(batch); err != nil {
				return err
			}
		}
	}
	return c.Err()
}

// runWriter takes entries one by one from several workers, for a run of the task's piece.
type runWriter[V any] struct {
	ctx     context.Context
	sorter  *spill.Sorter[V]
	workers []runBuffer[V]
}

type runBuffer[V any] struct {
	entries []spill.Entry[V]
	err     error
	_       [64]byte // keeps workers off each other's cache line
}

// newRunWriter returns a runWriter, which the caller must close.
func newRunWriter[V any](ctx context.Context, room spill.Room) *runWriter[V] {
	return &runWriter[V]{ctx, spill.NewSorter[V](room), make([]runBuffer[V], room.Threads)}
}

func (o *runWriter[V]) add(worker int, key, sub int, value V) {
	b := &o.workers[worker]
	b.entries = append(b.entries, spill.Entry[V]{Value: value, Key: uint64(key), Sub: uint64(sub)})
	if len(b.entries) == 1<<10 {
		o.flush(b)
	}
}

func (o *runWriter[V]) flush(b *runBuffer[V]) {
	if b.err == nil {
		b.err = o.sorter.Add(o.ctx, b.entries...)
	}
	b.entries = b.entries[:0]
}

// drain hands all entries to the sorter, and returns the first error so far.
func (o *runWriter[V]) drain() error {
	for worker := range o.workers {
		o.flush(&o.workers[worker])
		if o.workers[worker].err != nil {
			return o.workers[worker].err
		}
	}
	return nil
}

// save appends the run to a piece, and notes where.
func (o *runWriter[V]) save(w *work.Writer, at *spill.Extent) (err error) {
	defer o.close()
	err = o.drain()
	if err == nil {
		*at, err = o.sorter.Save(o.ctx, w)
	}
	return err
}

func (o *runWriter[V]) close() { o.sorter.Close() }

// pair orders two positions as key and sub-key: pairs are listed by their earlier
// record, and the walk takes them by their later one.
func (j *Job) pair(a, b int) (key, sub int) {
	if j.Pairs {
		return min(a, b), max(a, b)
	}
	return max(a, b), min(a, b)
}
