package join

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBucketsAreThoseOfAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sorter Grouper
	for round := range 60 {
		const runs = 3
		n, want := round*round*2, map[uint32][]Entry{}
		table := NewTable(runs*n, runs)
		for run := range runs {
			keys, records := make([]uint32, n), make([]uint32, n)
			for i := range keys {
				// Keys that differ only in their high bits share a slot.
				keys[i], records[i] = random.Uint32N(16)<<28|random.Uint32N(uint32(n/8+1))<<1|random.Uint32()&uint32(round%2), uint32(run*n+i)
				e := Entry(keys[i])<<32 | Entry(records[i])
				want[e.Key()] = append(want[e.Key()], e)
			}
			table.Fill(run, keys, records)
		}
		maps.DeleteFunc(want, func(_ uint32, bucket []Entry) bool {
			slices.SortStableFunc(bucket, func(a, b Entry) int { return cmp.Compare(a>>32, b>>32) })
			return len(bucket) == 1 || !bucket[0].Active()
		})
		for partition := range table.Partitions() {
			for entries := sorter.Buckets(table, partition); len(entries) > 0; {
				key := entries[0].Key()
				bucket := want[key]
				if len(bucket) == 0 || !slices.Equal(entries[:min(len(bucket), len(entries))], bucket) {
					t.Fatalf("round %d: got %x, want it to start with %x", round, entries, bucket)
				}
				delete(want, key)
				entries = entries[len(bucket):]
			}
		}
		if len(want) > 0 {
			t.Fatalf("round %d: %d buckets are missing", round, len(want))
		}
	}
}
