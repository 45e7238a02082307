package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
)

// joinResults takes what joins find among some records, and gives them their positions.
type joinResults struct {
	positions    []int // nil where they are the records' numbers
	pairs, crowd *runWriter[none]
	families     bool // the crowd is listed bucket by bucket, with addFamily
}

func (t *task) newJoinResults(ctx context.Context, share memory.Share) *joinResults {
	room := t.Room.Share(share)
	return &joinResults{
		pairs: newRunWriter[none](ctx, room.Share(resultPairs)),
		crowd: newRunWriter[none](ctx, room.Share(resultCrowd)),
	}
}

func (f *joinResults) position(i uint32) int {
	if f.positions == nil {
		return int(i)
	}
	return f.positions[i]
}

// Add implements join.Collector.
func (f *joinResults) Add(worker int, a, b uint32) {
	if x, y := f.position(a), f.position(b); x != y { // two tokens of a record may share a key
		f.pairs.add(worker, max(x, y), min(x, y), none{})
	}
}

// addFamily names a bucket by its first member. The many buckets of one family
// then mostly come to one name.
func (f *joinResults) addFamily(worker int, bucket []join.Entry) {
	first := f.position(bucket[0].Record())
	for _, e := range bucket {
		first = min(first, f.position(e.Record()))
	}
	for _, e := range bucket {
		f.crowd.add(worker, f.position(e.Record()), first, none{})
	}
}

// endScan takes the crowd of a scan.
func (f *joinResults) endScan(crowd record.Bitset) error {
	if !f.families {
		for i := range crowd.All() {
			f.crowd.add(0, f.position(i), 0, none{})
		}
	}
	return cmp.Or(f.pairs.drain(), f.crowd.drain())
}

func (f *joinResults) save(t *task, r *pieceIndex) error {
	return cmp.Or(f.pairs.save(t.out, &r.Pairs), f.crowd.save(t.out, &r.Crowd))
}

func (f *joinResults) close() {
	f.pairs.close()
	f.crowd.close()
}
