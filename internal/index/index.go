// Package index answers, for one record at a time, what dedup would make of it against a pool.
//
// It judges nothing itself. It picks a shortlist of the pool that is sure to hold the
// record's best match, and has package pipeline run on that. The shortlist has
//
//   - the record's relatives, which are found by a key: those with its fold or its wording, those
//     that differ from it only by settled edits, and those that a decision names with it;
//   - the best of the rest that reach the threshold, which are found exactly, by their prefixes;
//   - its variants, unless there is a closer match.
//
// The tables for that never change. New records wait in a short list, and then form a
// segment with tables of its own. Small segments are merged into larger ones.
package index

import (
	"context"
	"fmt"
	"sync"

	"github.com/neardup/neardup/internal/decision"
	"github.com/neardup/neardup/internal/judge/verdict"
	"github.com/neardup/neardup/internal/pipeline"
	"github.com/neardup/neardup/internal/text/record"
)

// Index is a pool of records, numbered from 0 in the order in which they came.
// It is safe for concurrent use.
type Index struct {
	plan      pipeline.Plan
	reading   *record.Source
	decisions decisions
	wide      *decision.Wide
	finders   sync.Pool

	// A change holds changing from start to end, and visible only while it writes,
	// so that matches go on while a segment is built. Either is enough for reading.
	changing sync.Mutex
	visible  sync.RWMutex
	records  records
	segments []*segment // the largest first
	recent   recent
	live     int // records that are not removed
}

// Match is a record of the pool that another is dropped for, or held against.
type Match struct {
	ID         int             // the record's number
	Text       string          // its text
	Verdict    verdict.Verdict // of this very pair
	Reason     string          // for the verdict, in plain English
	Similarity float64         // exact
	Dropped    bool            // the other record would be dropped for it, or else held
	Decided    bool            // dropped by a decision, whatever the verdict
}

// New copies the records of a source, and reads others as that does.
func New(ctx context.Context, p pipeline.Plan, pool *record.Source, decided []decision.Decision) (*Index, error) {
	x := &Index{plan: p, reading: pool.Of(nil, 0, 0), live: pool.Len()}
	x.finders.New = func() any { return x.newFinder() }
	var err error
	x.decisions, err = newDecisions(x.reading, decided)
	if err != nil {
		return nil, err
	}
	x.wide = decision.NewWide(x.reading, decided)
	err = x.records.copyOf(ctx, pool)
	if err != nil {
		return nil, err
	}
	first, err := x.firstSegment(ctx)
	if err != nil {
		return nil, err
	}
	x.segments = []*segment{first}
	return x, nil
}

// Len returns how many records the index has now.
func (x *Index) Len() int {
	x.visible.RLock()
	defer x.visible.RUnlock()
	return x.live
}

// Closest returns up to n matches of a record: the one that dedup takes, and then each time the best of the rest.
func (x *Index) Closest(ctx context.Context, r record.Record, n int) ([]Match, error) {
	f := x.finders.Get().(*finder)
	defer x.finders.Put(f)
	x.visible.RLock()
	defer x.visible.RUnlock()
	return f.closest(ctx, r, n)
}

// Add puts a record at the end of the pool, and returns its number.
func (x *Index) Add(r record.Record) (int, error) {
	x.changing.Lock()
	defer x.changing.Unlock()
	return x.add(r)
}

// AddIf adds a record if admits, which is given its best match or none, says so. No other change
// comes between the two. The number is -1 for a record that was not added.
func (x *Index) AddIf(ctx context.Context, r record.Record, admits func([]Match) bool) (int, []Match, error) {
	x.changing.Lock()
	defer x.changing.Unlock()
	matches, err := x.Closest(ctx, r, 1)
	if err != nil || !admits(matches) {
		return -1, matches, err
	}
	i, err := x.add(r)
	return i, matches, err
}

func (x *Index) add(r record.Record) (int, error) {
	if x.records.Len() >= record.MaxRecords {
		return -1, fmt.Errorf("an index takes at most %d records, removed ones included", record.MaxRecords)
	}
	f := x.finders.Get().(*finder)
	defer x.finders.Put(f)
	err := f.read(r)
	if err == nil {
		err = x.makeRoom()
	}
	if err != nil {
		return -1, err
	}
	_, isRepeat := x.firstWithBytes(r, f.keys[byBytes], 0)

	x.visible.Lock()
	defer x.visible.Unlock()
	i := x.records.add(r)
	x.live++
	x.enter(i, f, isRepeat)
	return int(i), nil
}

// enter puts the record that a finder has read among the recent ones.
func (x *Index) enter(i uint32, f *finder, isRepeat bool) {
	x.records.describe(i, &f.description)
	x.records.states[i] = filed
	if isRepeat {
		x.records.states[i] = repeat
	}
	x.recent.add(i, &f.description, f.set.Members(), isRepeat)
}

// Remove takes a record out, and reports whether it was there.
func (x *Index) Remove(number int) bool {
	x.changing.Lock()
	defer x.changing.Unlock()
	if number < 0 || number >= x.records.Len() || x.records.states[number] == removed {
		return false
	}
	f := x.finders.Get().(*finder)
	defer x.finders.Put(f)
	_ = x.makeRoom() // without room, the list of recent records just grows
	r := x.records.at(uint32(number))
	wasFiled := x.records.states[number] == filed

	x.visible.Lock()
	defer x.visible.Unlock()
	x.records.states[number] = removed
	x.live--
	if !wasFiled {
		return true
	}
	// The earlier ones with these bytes are all removed, and may be very many.
	next, isRepeated := x.firstWithBytes(r, x.records.keys[byBytes][number], uint32(number))
	if isRepeated {
		_ = f.read(r) // it has been read before
		x.enter(next, f, false)
	}
	return true
}

// firstWithBytes returns the earliest record that has the very text and content of r, and is not removed.
// The caller knows that it does not come before the record from.
func (x *Index) firstWithBytes(r record.Record, key, from uint32) (uint32, bool) {
	for i := range x.withKeyFrom(byBytes, key, from) {
		other := x.records.at(i)
		if other.Text == r.Text && other.Content == r.Content {
			return i, true
		}
	}
	return 0, false
}
