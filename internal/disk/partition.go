package disk

import (
	"cmp"
	"context"

	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/base/parallel"
	"github.com/neardup/neardup/internal/base/spill"
	"github.com/neardup/neardup/internal/search/join"
	"github.com/neardup/neardup/internal/text/record"
	"github.com/neardup/neardup/internal/text/shingle"
)

// scannerBytes is the scratch memory of a scan for each entry of its largest partition.
const scannerBytes = 104

// partition holds whole buckets, to be joined as records in memory are.
type partition struct {
	sets      *record.Sets
	keys      []uint32
	positions []int

	limits join.Limits
	scan   *join.Join
	found  *joinResults
}

// partitionRows is how many rows fit the room.
func (t *task) partitionRows(wide bool) int {
	const keyBytes = 20
	return min(t.bytes(joinPartition)/(sketchBytes(wide)+keyBytes+scannerBytes), mostInPart)
}

func sketchBytes(wide bool) int {
	if wide {
		return spill.SizeOf[shingle.Sketch]() + spill.SizeOf[shingle.WideSketch]()
	}
	return spill.SizeOf[shingle.Sketch]()
}

// newSets returns room for the sketches of n records, without their texts.
func (t *task) newSets(n int, wide bool) *record.Sets {
	sets := &record.Sets{Source: t.reading.Of(nil, 0, t.Room.Threads), Sketches: memory.Make[shingle.Sketch](n)}
	if wide {
		sets.Wide = memory.Make[shingle.WideSketch](n)
	}
	return sets
}

func (t *task) newPartition(rows int, wide bool, limits join.Limits, found *joinResults) *partition {
	p := &partition{
		sets:      t.newSets(rows, wide),
		keys:      memory.Make[uint32](rows),
		positions: memory.Make[int](rows),
		limits:    limits,
		found:     found,
	}
	p.scan, found.positions = join.New(p.sets, t.Threshold(), t.Settings.Kernel, found), p.positions
	if found.families {
		p.scan.Crowded = found.addFamily
	}
	return p
}

// move copies n rows of a partition with wide sketches.
func (p *partition) move(to, from, n int) {
	copy(p.keys[to:], p.keys[from:][:n])
	copy(p.positions[to:], p.positions[from:][:n])
	copy(p.sets.Sketches[to:], p.sets.Sketches[from:][:n])
	copy(p.sets.Wide[to:], p.sets.Wide[from:][:n])
}

// joinRows joins the first n rows.
func (p *partition) joinRows(ctx context.Context, n int) error {
	if n == 0 {
		return nil
	}
	numbers, size := make([][]uint32, p.sets.Threads()), join.RunEntries(n, p.sets.Threads())
	table, crowd := join.NewTable(n, (n+size-1)/size), record.NewBitset(n)
	err := parallel.Ranges(ctx, len(numbers), n, size, func(worker, from, to int) error {
		numbers[worker] = memory.Resize(numbers[worker], to-from)
		for i := range numbers[worker] {
			numbers[worker][i] = uint32(from + i)
		}
		table.Fill(from/size, p.keys[from:to], numbers[worker])
		return nil
	})
	if err == nil {
		err = p.scan.Scan(ctx, []*join.Table{table}, p.limits, crowd)
	}
	return cmp.Or(err, p.found.endScan(crowd))
}
