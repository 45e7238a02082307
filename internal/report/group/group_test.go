package group

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/base/work"
)

func TestCounterAgreesWithMapsInAnyRoom(t *testing.T) {
	folder, err := work.Temporary(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	for _, bytes := range []int{32 << 10, 64 << 20} {
		for _, listsAll := range []bool{true, false} {
			checkCounter(t, spill.Room{Folder: folder, Bytes: bytes, Threads: 2}, listsAll)
		}
	}
}

func checkCounter(t *testing.T, room spill.Room, listsAll bool) {
	const records, keepers = 20_000, 3_000
	c, random := NewCounter(t.Context(), room, listsAll), rand.New(rand.NewPCG(1, 2))
	defer c.Close()
	want, texts := make([]Group, keepers), make([]string, records)
	uses := make([]map[string]int64, keepers)
	for k := range want {
		want[k], uses[k] = Group{Keeper: k, Count: 1}, map[string]int64{}
	}
	for record := keepers; record < records; record++ {
		keeper, weight := random.IntN(random.IntN(random.IntN(keepers)+1)+1), random.Int64N(5)
		want[keeper].Count += weight
		if !listsAll || record%3 == 0 {
			c.AddDropped(record, keeper, weight)
			continue
		}
		texts[record] = strconv.Itoa(random.IntN(40))
		uses[keeper][texts[record]] += weight
		c.AddWording(record, keeper, weight, texts[record])
	}
	slices.SortStableFunc(want, func(a, b Group) int { return cmp.Compare(b.Count, a.Count) })
	count, err := c.Sum(records, func(int) (int64, bool) { return 1, true })
	if !listsAll {
		want, count = want[:Largest], min(count, Largest)
	}
	if err != nil || count != len(want) {
		t.Fatalf("%d groups and the error %v, want %d", count, err, len(want))
	}
	for _, w := range want {
		g, others, err := c.Next(nil)
		if err != nil || g.Keeper != w.Keeper || g.Count != w.Count || g.Wordings != 1+len(uses[w.Keeper]) {
			t.Fatalf("got %+v and the error %v, want %+v", g, err, w)
		}
		weights := slices.Sorted(maps.Values(uses[w.Keeper]))
		slices.Reverse(weights)
		var got []int64
		for _, other := range others {
			got = append(got, uses[w.Keeper][texts[other]])
		}
		if !slices.Equal(got, weights[:min(len(weights), mostOthers)]) {
			t.Fatalf("the wordings of %d weigh %v, want the first of %v", w.Keeper, got, weights)
		}
	}
}
