package tile

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// Join finds the matches among some records.
type Join struct {
	*Rows
	Threshold shingle.Threshold
	// Either Found gets every match, or Family every record that has one. The second is enough
	// for a walk, which compares each member with the few leaders, and is far quicker if most have.
	Found  join.Collector
	Family record.Bitset
	// OnlyWithPool leaves out the matches that have no record of the pool.
	OnlyWithPool bool

	compared atomic.Int64
}

// Compared returns how many pairs the tiles have let through.
func (j *Join) Compared() int64 { return j.compared.Load() }

// Run finds the matches, but for those within the pool.
func (j *Join) Run(ctx context.Context) error {
	bySize := slices.Clone(j.Records)
	slices.SortFunc(bySize, func(a, b uint32) int { return cmp.Or(j.sizeOf(a)-j.sizeOf(b), cmp.Compare(a, b)) })
	pool, others := split(bySize, func(i uint32) bool { return int(i) < j.sets.Pool })
	if !j.OnlyWithPool {
		if err := j.compare(ctx, others, others, true); err != nil {
			return err
		}
	}
	if err := j.compare(ctx, j.outsideFamily(others), pool, false); err != nil || j.Family == nil {
		return err
	}
	// A record stops at its first match, so the rest have yet to meet it.
	stopped, _ := split(others, j.Family.Has)
	if j.OnlyWithPool {
		bySize = pool
	}
	return j.compare(ctx, j.outsideFamily(bySize), stopped, false)
}

func (j *Join) outsideFamily(records []uint32) []uint32 {
	if j.Family != nil {
		_, records = split(records, j.Family.Has)
	}
	return records
}

func split(records []uint32, test func(i uint32) bool) (passed, failed []uint32) {
	for _, i := range records {
		if test(i) {
			passed = append(passed, i)
		} else {
			failed = append(failed, i)
		}
	}
	return passed, failed
}

// compare has each of the seekers look through the sought. Both lists are in the order of their sizes.
// If they are one list, each record seeks only those after it, of whose shingles it can lack the fewest.
func (j *Join) compare(ctx context.Context, seekers, sought []uint32, areOne bool) error {
	if len(seekers) == 0 || len(sought) == 0 {
		return nil
	}
	threads := j.sets.Threads()
	tiles := make([]Tile, (len(sought)+asm.TileLanes-1)/asm.TileLanes)
	bits := memory.Make[asm.Tile](len(tiles))
	defer memory.Release(bits)
	err := parallel.Ranges(ctx, threads, len(sought), asm.TileLanes, func(_, from, to int) error {
		t := &tiles[from/asm.TileLanes]
		for _, i := range sought[from:to] {
			t.Add(j.Member(i))
		}
		t.Draw(&bits[from/asm.TileLanes], j.Member)
		return nil
	})
	if err != nil {
		return err
	}
	// A tile has to be brought into the cache, so many seekers look through it in a row.
	const fewest, most = asm.TileLanes, 8 * asm.TileLanes
	size := min(max(len(seekers)/(8*threads), fewest), most)
	teams := make([]team, threads)
	return parallel.Ranges(ctx, threads, len(seekers), size, func(worker, from, to int) error {
		t := &teams[worker]
		t.start(j, worker, seekers[from:to], from, areOne)
		for k := 0; k < len(tiles) && len(t.seekers) > 0 && ctx.Err() == nil; k++ {
			t.lookThrough(&tiles[k], k*asm.TileLanes)
		}
		return nil
	})
}

// A team is the seekers of one task.
type team struct {
	*Join
	worker  int
	seekers []seeker
	stopped int      // of them
	rows    []uint16 // theirs, side by side
	lanes   []int
	set     shingle.Set
}

type seeker struct {
	Member
	first      int // of the sought that it is to meet
	hasStopped bool
}

func (t *team) start(j *Join, worker int, records []uint32, place int, areOne bool) {
	t.Join, t.worker, t.set.Kernel = j, worker, j.sets.Kernel
	t.seekers, t.stopped, t.rows = t.seekers[:0], 0, t.rows[:0]
	for k, i := range records {
		s := seeker{Member: j.Member(i)}
		t.rows = append(t.rows, s.Rows...)
		s.Rows = t.rows[len(t.rows)-len(s.Rows):]
		if areOne {
			s.first = place + k + 1
		}
		t.seekers = append(t.seekers, s)
	}
}

// lookThrough takes a tile, and the place of its first lane among the sought.
func (t *team) lookThrough(tile *Tile, place int) {
	size, needed, compared := 0, 0, 0
	for k := range t.seekers {
		s := &t.seekers[k]
		if s.first >= place+len(tile.Records) {
			break
		}
		if s.hasStopped {
			continue
		}
		if s.Size != size {
			size, needed = s.Size, tile.Needed(s.Size, t.Threshold)
		}
		if needed == 0 {
			continue
		}
		t.lanes = tile.AppendPassing(t.lanes[:0], t.sets.Kernel, &s.Member, needed)
		if len(t.lanes) > 0 {
			compared += t.measure(s, tile, s.first-place)
		}
	}
	t.compared.Add(int64(compared))
	if 8*t.stopped > len(t.seekers) {
		t.seekers, t.stopped = slices.DeleteFunc(t.seekers, func(s seeker) bool { return s.hasStopped }), 0
	}
}

// measure compares a seeker exactly with the lanes that have passed, from one on. It returns with how many.
func (t *team) measure(s *seeker, tile *Tile, firstLane int) (compared int) {
	isLoaded := false
	for _, lane := range t.lanes {
		other := tile.Records[lane]
		if lane < firstLane {
			continue
		}
		if !isLoaded {
			t.set.Load(t.sets.Set(s.Record))
			isLoaded = true
		}
		compared++
		if _, matches := t.set.Match(t.sets.Set(other), t.Threshold); !matches {
			continue
		}
		if t.Family != nil {
			t.Family.Add(s.Record)
			s.hasStopped = true
			t.stopped++
			break
		}
		t.Found.Add(t.worker, s.Record, other)
	}
	return compared
}
