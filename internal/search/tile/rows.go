// Package tile is the exact search for sets that have no rare shingles, such as lines on one template.
//
// Prefixes cannot tell those apart, so it compares them all, but 512 at a time: a tile has a row for
// each shingle, with a bit for each set that lacks it. A set that matches another lacks only so
// many of its shingles, and adding up a few dozen rows shows that none of the 512 does.
package tile

import (
	"context"
	"math/bits"
	"slices"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/base/memory"
	"github.com/neardup/neardup/internal/text/record"
)

// noRow pads a list of rows to whole steps. No set lacks it.
const noRow = 0

// Order gives each shingle a row, and numbers the rows from the rarest to the commonest.
// Shingles may share a row. That only lets more sets pass.
type Order [asm.TileRows - 1]uint16

func slotOf(shingle uint64) uint64 { return shingle >> 32 * uint64(len(Order{})) >> 32 }

// NewOrder counts a sample of n sets.
func NewOrder(n int, set func(i int) []uint64) *Order {
	const mostSampled = 2048
	var counts [len(Order{})]int
	for _, i := range record.Sample(n, mostSampled, 0) {
		for _, shingle := range set(i) {
			counts[slotOf(shingle)]++
		}
	}
	slots := make([]int, len(counts))
	for slot := range slots {
		slots[slot] = slot
	}
	slices.SortStableFunc(slots, func(a, b int) int { return counts[a] - counts[b] })
	o := new(Order)
	for rank, slot := range slots {
		o[slot] = uint16(rank + 1)
	}
	return o
}

// roomFor is the most rows that a set of some size has.
func roomFor(size int) int { return (min(size, asm.TileRows) + asm.TileStep - 1) &^ (asm.TileStep - 1) }

// Rows returns the rows of a set in their order, in the memory of buf.
func (o *Order) Rows(buf []uint16, set []uint64) []uint16 {
	var has [asm.TileRows / 64]uint64
	for _, shingle := range set {
		row := o[slotOf(shingle)]
		has[row/64%uint16(len(has))] |= 1 << (row % 64)
	}
	rows := slices.Grow(buf[:0], roomFor(len(set)))
	for k, word := range has {
		for ; word != 0; word &= word - 1 {
			rows = append(rows, uint16(64*k+bits.TrailingZeros64(word)))
		}
	}
	for len(rows) < roomFor(len(set)) {
		rows = append(rows, noRow)
	}
	return rows
}

// Rows holds the rows of some records.
type Rows struct {
	*record.Subset
	sets   *record.Sets
	starts []int
	rows   []uint16
}

// RowsOf loads the sets of the members, none of them empty, and finds their rows.
func RowsOf(ctx context.Context, sets *record.Sets, members record.Bitset) (*Rows, error) {
	if err := sets.Load(ctx, members); err != nil {
		return nil, err
	}
	r := &Rows{Subset: members.Subset(), sets: sets}
	r.starts = memory.Make[int](len(r.Records) + 1)
	for slot, i := range r.Records {
		r.starts[slot+1] = r.starts[slot] + roomFor(r.sizeOf(i))
	}
	r.rows = memory.Make[uint16](r.starts[len(r.Records)])
	order := NewOrder(len(r.Records), func(slot int) []uint64 { return sets.Set(r.Records[slot]) })
	return r, sets.InRanges(ctx, len(r.Records), func(_, from, to int) error {
		for slot := from; slot < to; slot++ {
			order.Rows(r.rows[r.starts[slot]:], sets.Set(r.Records[slot]))
		}
		return nil
	})
}

func (r *Rows) sizeOf(i uint32) int { return int(r.sets.Sketches[i].Size) }

// A Member is what a tile needs to know of a record.
type Member struct {
	Record uint32
	Size   int // of its set
	Rows   []uint16
}

// Member returns one of the records.
func (r *Rows) Member(i uint32) Member {
	slot := r.Slot(i)
	return Member{i, r.sizeOf(i), r.rows[r.starts[slot]:r.starts[slot+1]]}
}
