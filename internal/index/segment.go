package index

import (
	"context"
	"iter"
	"slices"
	"sort"

	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/lookup"
	"github.com/neardup/neardup/internal/search/prefix"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A segment has the tables of some records. Only the table by bytes has the repeats.
type segment struct {
	tables   [keyKinds]lookup.Table
	postings *lookup.Postings // by the tokens of each record's prefix
	crowd    crowd
	// The order of the shingles and the sketches are made to suit the segment's own texts.
	order    *prefix.Order
	sketchOf func(set []uint64) shingle.Sketch
}

// firstSegment files the records that the index starts with, and finds out all about them on the way.
func (x *Index) firstSegment(ctx context.Context) (*segment, error) {
	members := make([]uint32, x.records.Len())
	for i := range members {
		members[i] = uint32(i)
	}
	s := new(segment)
	s.tables[byBytes] = lookup.NewTable(members, x.records.keys[byBytes])
	err := x.markRepeats(ctx, &s.tables[byBytes])
	if err != nil {
		return nil, err
	}
	return s, x.file(ctx, s, members, true)
}

// markRepeats goes through the table by bytes in its own order, where equal keys lie close together.
func (x *Index) markRepeats(ctx context.Context, table *lookup.Table) error {
	entries := table.Entries()
	return parallel.Ranges(ctx, x.plan.Settings.Threads, len(entries), 1<<14, func(_, from, to int) error {
		for _, own := range entries[from:to] {
			for _, earlier := range table.Bucket(own.Key) {
				if earlier == own {
					break
				}
				if earlier.Key == own.Key && x.records.at(earlier.Record) == x.records.at(own.Record) {
					x.records.states[own.Record] = repeat
					break
				}
			}
		}
		return nil
	})
}

// makeRoom turns a full list of recent records into a segment, together with the segments
// that are not much larger. So segments are few, and a record is filed again only a few times.
func (x *Index) makeRoom() error {
	const growth = 4
	if !x.recent.isFull() {
		return nil
	}
	merged := [][]lookup.Entry{x.recent.entries[byBytes]}
	total, kept := len(merged[0]), len(x.segments)
	for ; kept > 0; kept-- {
		entries := x.segments[kept-1].tables[byBytes].Entries()
		if len(entries) > growth*total {
			break
		}
		merged = append(merged, entries)
		total += len(entries)
	}
	members := x.liveAmong(merged)
	s := new(segment)
	s.tables[byBytes] = lookup.NewTable(members, x.records.keys[byBytes])
	err := x.file(context.Background(), s, members, false)
	if err != nil {
		return err
	}

	x.visible.Lock()
	defer x.visible.Unlock()
	x.segments = append(slices.Delete(x.segments, kept, len(x.segments)), s)
	x.recent.clear()
	return nil
}

// liveAmong returns the records of some entries that are not removed, in order and once each.
func (x *Index) liveAmong(lists [][]lookup.Entry) (live []uint32) {
	for _, entries := range lists {
		for _, entry := range entries {
			if x.records.states[entry.Record] != removed {
				live = append(live, entry.Record)
			}
		}
	}
	slices.Sort(live)
	return slices.Compact(live)
}

// file completes a segment that has only its table by bytes. It uses up members.
func (x *Index) file(ctx context.Context, s *segment, members []uint32, areUndescribed bool) error {
	const leastPerThread = 1024
	members = slices.DeleteFunc(members, func(i uint32) bool { return x.records.states[i] != filed })
	threads := x.plan.Settings.Threads
	if !areUndescribed {
		threads = min(threads, len(members)/leastPerThread+1)
	}
	source := x.reading.Of(&x.records, 0, threads)
	sample, err := sampleSets(ctx, source, members)
	if err != nil {
		return err
	}
	s.order = prefix.NewOrder(len(sample), func(k int) []uint64 { return sample[k] })
	s.sketchOf = s.order.Sketcher()
	batches, err := x.cut(ctx, s, source, members, areUndescribed)
	if err != nil {
		return err
	}
	s.postings, err = lookup.NewPostings(ctx, threads, source.Kernel, batches)
	if err != nil {
		return err
	}
	s.crowd, err = x.findCrowd(ctx, source, s.postings, batches)
	if err != nil {
		return err
	}
	kinds := []keyKind{byFold, byVariant}
	if x.wide.HasEdits() {
		kinds = append(kinds, byResidue)
	}
	return parallel.Each(ctx, threads, len(kinds), func(_, k int) error {
		s.tables[kinds[k]] = lookup.NewTable(members, x.records.keys[kinds[k]])
		return nil
	})
}

// sampleSets returns the shingles of as many members as it takes to tell the rare ones.
func sampleSets(ctx context.Context, source *record.Source, members []uint32) ([][]uint64, error) {
	const mostSets, mostBytes = 1 << 15, 1 << 21
	bytes := 1
	few := record.Sample(len(members), 256, 0)
	for _, k := range few {
		bytes += len(source.Text(int(members[k])))
	}
	sample := record.Sample(len(members), min(mostBytes*len(few)/bytes+1, mostSets), 0)
	sets := make([][]uint64, len(sample))
	return sets, source.InRanges(ctx, len(sample), func(worker, from, to int) error {
		for k := from; k < to; k++ {
			// A bad text is left for the full pass, which names the first of them.
			_, set, _ := source.Reader(worker).Shingles(int(members[sample[k]]))
			sets[k] = slices.Clone(set)
		}
		return nil
	})
}

// cut finds the prefix and the sketch of each member.
func (x *Index) cut(
	ctx context.Context, s *segment, source *record.Source, members []uint32, areUndescribed bool,
) ([]lookup.Batch, error) {
	size := record.TaskSize(len(members))
	batches := make([]lookup.Batch, (len(members)+size-1)/size)
	lastKeys := make([]int, source.Threads()) // of each worker's last batch, as a guess for its next
	return batches, parallel.Ranges(ctx, source.Threads(), len(members), size, func(worker, from, to int) error {
		d := x.newDescriber(source, worker)
		batch := lookup.NewBatch(to-from, lastKeys[worker]*9/8)
		var tokens []prefix.Token
		for _, i := range members[from:to] {
			fold, set, err := d.reader.Shingles(int(i))
			if err != nil {
				return err
			}
			if areUndescribed {
				var found description
				found.keys[byBytes] = x.records.keys[byBytes][i]
				d.describe(&found, int(i), fold)
				x.records.describe(i, &found)
			}
			if len(set) > 0 {
				sketch := s.sketchOf(set)
				tokens = s.order.Prefix(tokens, set, x.plan.Threshold())
				batch.Add(i, &sketch, tokens)
			}
		}
		batches[from/size], lastKeys[worker] = batch, batch.Keys()
		return nil
	})
}

// withKey yields the records that have a key and are not removed. It may yield one twice.
func (x *Index) withKey(kind keyKind, key uint32) iter.Seq[uint32] {
	return x.withKeyFrom(kind, key, 0)
}

// withKeyFrom is withKey for a caller who knows that none before some record is of use.
func (x *Index) withKeyFrom(kind keyKind, key, first uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for k := range len(x.segments) + 1 {
			entries := x.recent.entries[kind]
			if k < len(x.segments) {
				entries = x.segments[k].tables[kind].Bucket(key)
				if first > 0 {
					entries = entriesFrom(entries, first)
				}
			}
			for _, entry := range entries {
				if entry.Key == key && x.records.states[entry.Record] != removed && !yield(entry.Record) {
					return
				}
			}
		}
	}
}

// entriesFrom takes entries in the order of their records.
func entriesFrom(entries []lookup.Entry, first uint32) []lookup.Entry {
	return entries[sort.Search(len(entries), func(k int) bool { return entries[k].Record >= first }):]
}
