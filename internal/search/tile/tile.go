package tile

import (
	"math/bits"

	"github.com/neardup/neardup/asm"
	"github.com/neardup/neardup/internal/text/shingle"
)

// A Tile holds up to asm.TileLanes records. It rules out the most if their sets are of about one size.
type Tile struct {
	Records           []uint32 // by lane
	Smallest, Largest int      // of their sets

	bits *asm.Tile // nil until Draw
}

// IsFull reports whether the tile has no lane left.
func (t *Tile) IsFull() bool { return len(t.Records) == asm.TileLanes }

// IsDrawn reports whether Draw has been called.
func (t *Tile) IsDrawn() bool { return t.bits != nil }

// Add gives a record the next lane.
func (t *Tile) Add(m Member) {
	if len(t.Records) == 0 || m.Size < t.Smallest {
		t.Smallest = m.Size
	}
	t.Largest = max(t.Largest, m.Size)
	if t.bits != nil {
		t.drawLane(len(t.Records), m.Rows)
	}
	t.Records = append(t.Records, m.Record)
}

// Draw makes the tile's rows in some memory. Without them, it goes by the sizes alone.
func (t *Tile) Draw(memory *asm.Tile, member func(i uint32) Member) {
	t.bits = memory
	t.bits[noRow] = asm.TileLine{}
	for word := range t.bits[noRow+1] {
		t.bits[noRow+1][word] = ^uint64(0)
	}
	for rows, filled := t.bits[noRow+1:], 1; filled < len(rows); filled *= 2 {
		copy(rows[filled:], rows[:filled])
	}
	for lane, i := range t.Records {
		t.drawLane(lane, member(i).Rows)
	}
}

func (t *Tile) drawLane(lane int, rows []uint16) {
	word, bit := uint(lane)/64%uint(len(asm.TileLine{})), uint64(1)<<(lane%64)
	for _, row := range rows {
		t.bits[row%asm.TileRows][word] &^= bit
	}
}

// Needed returns how many shingles a set of some size must share with one of the tile, or 0 if none can match it.
func (t *Tile) Needed(size int, least shingle.Threshold) int {
	needed := max(least.LeastOverlap(size, t.Smallest), least.LeastPartner(size))
	if needed > min(size, t.Largest) {
		return 0
	}
	return needed
}

// AppendPassing appends the lanes whose sets may share so many shingles with that of a member.
func (t *Tile) AppendPassing(lanes []int, k asm.Kernel, m *Member, needed int) []int {
	mostLacking := m.Size - needed
	if t.bits == nil || mostLacking > asm.MostLacking {
		for lane := range t.Records {
			lanes = append(lanes, lane)
		}
		return lanes
	}
	var passing asm.TileLine
	if !k.Lacking(&passing, t.bits, m.Rows, uint8(mostLacking)) {
		return lanes
	}
	for at, word := range passing {
		for ; word != 0 && 64*at+bits.TrailingZeros64(word) < len(t.Records); word &= word - 1 {
			lanes = append(lanes, 64*at+bits.TrailingZeros64(word))
		}
	}
	return lanes
}
