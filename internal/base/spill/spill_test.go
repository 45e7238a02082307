package spill

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neardup/neardup/internal/base/work"
)

func roomOf(t *testing.T, bytes int) Room {
	folder, err := work.Claim(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(folder.Close)
	return Room{folder, bytes, 3}
}

func TestSorterSortsInAnyRoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		keyShift, subShift := random.IntN(65), random.IntN(65)
		entries := make([]Entry[uint64], random.IntN(20_000))
		for i := range entries {
			key, sub := random.Uint64()>>keyShift>>(round%2*random.IntN(40)), random.Uint64()>>subShift
			entries[i] = Entry[uint64]{key ^ sub, key, sub}
		}
		room := roomOf(t, 4<<10<<random.IntN(10))
		s := NewSorter[uint64](room)
		for batch := range slices.Chunk(entries, 700) {
			if err := s.Add(t.Context(), batch...); err != nil {
				t.Fatal(err)
			}
		}
		task := work.Task{Stage: "sort"}
		w, _ := room.Folder.Create(task)
		extent, err := s.Save(t.Context(), w)
		if err = cmp.Or(err, w.Commit(nil)); err != nil {
			t.Fatal(err)
		}
		s.Close()

		slices.SortFunc(entries, func(a, b Entry[uint64]) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Sub, b.Sub)) })
		from, to := random.Uint64()>>keyShift>>2, random.Uint64()>>keyShift+1
		want := slices.DeleteFunc(slices.Compact(entries), func(e Entry[uint64]) bool { return e.Key < from || e.Key >= to })
		piece, _ := room.Folder.Open(task, nil)
		run, err := Run[uint64]{piece, extent}.Between(from, to)
		c := Merge(0, []Run[uint64]{run, run})
		if got := c.Take(make([]Entry[uint64], len(entries))); !slices.Equal(got, want) || cmp.Or(err, c.Err()) != nil {
			t.Fatalf("round %d: got %d entries, want %d (%v, %v)", round, len(got), len(want), err, c.Err())
		}
	}
}

func TestArrayKeepsMoreThanItsRoom(t *testing.T) {
	random, a, want := rand.New(rand.NewPCG(3, 4)), NewArray[int](roomOf(t, 10<<10)), make([]int, 50_000)
	defer a.Clear()
	for step := range 30_000 {
		if step == 20_000 {
			a.Clear()
			clear(want)
		}
		set, read := random.IntN(len(want)), random.IntN(len(want))
		a.Set(set, step)
		want[set] = step
		if a.Get(read) != want[read] || a.Err() != nil {
			t.Fatalf("step %d: element %d is %d, want %d (%v)", step, read, a.Get(read), want[read], a.Err())
		}
	}
}
