package corpus

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/twmb/murmur3"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/corpus/batch"
	"github.com/neardup/neardup/internal/corpus/show"
	"github.com/neardup/neardup/internal/corpus/source"
)

// idFlaws are the records whose id is missing or repeated.
type idFlaws struct {
	missing, firstMissing int
	repeats               int
	shown                 []repeat // the earliest
}

type repeat struct{ first, later int }

const shownRepeats = 3

func (f *idFlaws) addMissing(n, first int) {
	if f.missing == 0 || n > 0 && first < f.firstMissing {
		f.firstMissing = first
	}
	f.missing += n
}

func (f *idFlaws) addRepeat(r repeat) {
	f.repeats++
	if len(f.shown) < shownRepeats || r.later < f.shown[shownRepeats-1].later {
		f.shown = append(f.shown, r)
		slices.SortFunc(f.shown, func(a, b repeat) int { return a.later - b.later })
		f.shown = f.shown[:min(len(f.shown), shownRepeats)]
	}
}

// notes words the flaws. idOf returns the id of a record.
func (f *idFlaws) notes(c *Corpus, idOf func(record int) ([]byte, error)) (notes []string, _ error) {
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if f.missing > 0 {
		note("records without an id go by file and number: %d, the first at %s", f.missing, c.place(f.firstMissing))
	}
	for _, r := range f.shown {
		id, err := idOf(r.later)
		if err != nil {
			return nil, err
		}
		note("the id %s is repeated: %s and %s", show.Quote(string(id)), c.place(r.first), c.place(r.later))
	}
	if f.repeats > shownRepeats {
		note("%d records in all repeat an earlier id", f.repeats)
	}
	return notes, nil
}

// checkIDs returns notes on the flaws of the ids in memory.
func (c *Loaded) checkIDs(ctx context.Context, budget *source.Budget) ([]string, error) {
	const slotBytes = 8
	slots := 1 << bits.Len(uint(c.Len()*3/2)) // at most two thirds full, so that probes are short
	if err := budget.Check(slotBytes * int64(slots)); err != nil {
		return nil, err
	}
	table, found := idTable{c, memory.Make[atomic.Uint64](slots)}, make([]idFlaws, len(c.batches))
	err := parallel.Each(ctx, c.opts.Threads, len(c.batches), func(_, k int) error {
		b, flaws := c.batches[k], idFlaws{}
		for i := range b.Texts {
			id := b.ID(i)
			if len(id) == 0 {
				flaws.addMissing(1, b.First+i)
				continue
			}
			earlier, later := table.insert(id, b.First+i)
			if earlier != later {
				flaws.addRepeat(repeat{later: later})
			}
		}
		found[k] = flaws
		return nil
	})
	if err != nil {
		return nil, err
	}
	var all idFlaws
	for _, flaws := range found {
		all.addMissing(flaws.missing, flaws.firstMissing)
		for _, r := range flaws.shown {
			r.first, _ = table.insert(c.AppendID(nil, r.later), r.later)
			all.addRepeat(r)
		}
		all.repeats += flaws.repeats - len(flaws.shown)
	}
	return all.notes(c.Corpus, func(record int) ([]byte, error) { return c.AppendID(nil, record), nil })
}

// idNotes finds the same flaws by sorting hashes of 128 bits.
func (s *Stored) idNotes(ctx context.Context) ([]string, error) {
	if s.opts.ID == "" {
		return nil, nil
	}
	const sorterShare = 2 // half of the room; the other half is for the batch at hand and its hashes
	var (
		flaws   idFlaws
		entries []spill.Entry[uint64]
		sorter  = spill.NewSorter[uint64](s.room.Share(sorterShare))
	)
	defer sorter.Close()
	err := batch.Each(ctx, 1, s.files, func(_ int, b *batch.Batch) error {
		entries = entries[:0]
		for i := range b.Records {
			if id := b.ID(i); len(id) == 0 {
				flaws.addMissing(1, b.First+i)
			} else {
				high, low := murmur3.Sum128(id)
				entries = append(entries, spill.Entry[uint64]{Key: high, Sub: uint64(b.First + i), Value: low})
			}
		}
		return sorter.Add(ctx, entries...)
	}, batch.IDSection)
	if err != nil {
		return nil, err
	}
	sorted, err := sorter.Sorted(ctx)
	if err != nil {
		return nil, err
	}
	var firsts []spill.Entry[uint64] // of the ids that share a key
	for n := 1; sorted.More() && (n%(1<<16) > 0 || ctx.Err() == nil); n++ {
		firsts = append(firsts[:0], sorted.Next())
		for sorted.At(firsts[0].Key) {
			e := sorted.Next()
			at := slices.IndexFunc(firsts, func(first spill.Entry[uint64]) bool { return first.Value == e.Value })
			if at >= 0 {
				flaws.addRepeat(repeat{int(firsts[at].Sub), int(e.Sub)})
			} else {
				firsts = append(firsts, e)
			}
		}
	}
	if err := cmp.Or(sorted.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	return flaws.notes(s.Corpus, func(record int) ([]byte, error) {
		r, err := s.Fetch(ctx, 1, []int{record}, math.MaxInt, Parts{ID: true})
		if err != nil {
			return nil, err
		}
		return r.AppendID(nil, 0), nil
	})
}

// An idTable is a concurrent hash set that holds the earliest record of each
// id. A slot has the top of the id's hash above the record's number plus one.
type idTable struct {
	corpus *Loaded
	slots  []atomic.Uint64
}

// insert returns the record and the one held for its id, in order. Both are
// the record itself if the id is new.
func (t idTable) insert(id []byte, record int) (earlier, later int) {
	const recordMask = 1<<40 - 1
	hash := xxhash.Sum64(id)
	entry := hash&^recordMask | uint64(record+1)
	for at := hash; ; {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		held, other := slot.Load(), record
		if held != 0 {
			other = int(held&recordMask) - 1
			if held^entry > recordMask || !t.hasID(other, id) {
				at++
				continue
			}
		}
		if other < record || slot.CompareAndSwap(held, entry) {
			return min(other, record), max(other, record)
		}
	}
}

func (t idTable) hasID(record int, id []byte) bool {
	b, i := t.corpus.locate(record)
	return bytes.Equal(b.ID(i), id)
}
