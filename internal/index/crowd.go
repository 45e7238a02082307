package index

import (
	"context"
	"sync/atomic"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/lookup"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// longestUncrowded is the most postings that a list may have without making a crowd of its records.
const longestUncrowded = 512

// A crowd is the records of a segment that are in a long list, as those of a family are.
// It knows more about them, which would cost too much time and memory for all.
type crowd struct {
	members *record.Subset // nil if there are none
	wide    []shingle.WideSketch
	byClass *lookup.Postings
}

// findCrowd takes the batches that a segment's postings were made of.
func (x *Index) findCrowd(
	ctx context.Context, source *record.Source, postings *lookup.Postings, batches []lookup.Batch,
) (c crowd, err error) {
	var marks record.Bitset
	for i := range postings.InLongLists(longestUncrowded) {
		if marks == nil {
			marks = record.NewBitset(source.Len())
		}
		marks.Add(i)
	}
	if marks == nil {
		return crowd{}, nil
	}
	c.members = marks.Subset()
	c.wide = memory.Make[shingle.WideSketch](len(c.members.Records))
	err = parallel.Each(ctx, source.Threads(), len(batches), func(worker, k int) error {
		d := x.newDescriber(source, worker)
		batches[k].Refile(marks.Has, func(i uint32) uint32 {
			_, set, _ := d.reader.Shingles(int(i)) // it has been read before
			c.wide[c.members.Slot(i)] = shingle.WideSketchOf(set)
			return x.records.classOf(i, d).key()
		})
		return nil
	})
	if err != nil {
		return crowd{}, err
	}
	c.byClass, err = lookup.NewPostings(ctx, source.Threads(), source.Kernel, batches)
	return c, err
}

// wideSketchOf returns nil for a record that is not in the crowd.
func (c *crowd) wideSketchOf(i uint32) *shingle.WideSketch {
	if c.members == nil || !c.members.Has(i) {
		return nil
	}
	return &c.wide[c.members.Slot(i)]
}

// knownClass returns zero if nobody has needed the class of a record yet.
func (r *records) knownClass(i uint32) class { return class(atomic.LoadUint64(&r.classes[i])) }

// classOf takes a describer of the pool. Matches call it side by side, and may each note the same class.
func (r *records) classOf(i uint32, d *describer) class {
	known := r.knownClass(i)
	if known == 0 {
		known = d.classOf(int(i))
		atomic.StoreUint64(&r.classes[i], uint64(known))
	}
	return known
}
